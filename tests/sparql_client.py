"""The SPARQL endpoint within the test's own process."""

from api_client import ApiClient

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


class SparqlClient(ApiClient):
    """The token is an admin's unless one is given; "" is no token."""

    def open(self, method, target, token=None, headers=(), **options):
        token = self.engine.tokens.local if token is None else token
        authorization = {"Authorization": f"Bearer {token}"} if token else {}
        return self.client.open(target, method=method, headers=authorization | dict(headers), **options)

    def query(self, text, token=None, accept="*/*", **params):
        return self.open("POST", "/sparql", token, {"Accept": accept}, data={"query": text, **params})

    def update(self, text, token=None, **params):
        return self.open("POST", "/sparql", token, data={"update": text, **params})

    def change(self, text):
        response = self.update(text)
        assert response.status_code == 200, response.text
        return response.json["changed_graphs"]

    def rows(self, text, token=None, **params):
        """Of a SELECT, as dictionaries of lexical values."""
        response = self.query(text, token, **params)
        assert response.status_code == 200, response.text
        bindings = response.json["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in bindings]

    def holds(self, pattern, token=None):
        response = self.query(f"ASK {{ {pattern} }}", token)
        assert response.status_code == 200, response.text
        return response.json["boolean"]
