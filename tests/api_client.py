"""The API within the test's own process, on a real on-disk store."""

from linkedtv.web.app import create_app

DBR = "http://dbpedia.org/resource/"
LUMO = "http://data.linkedtv.eu/ontologies/lumo/"


def about(item_id, *names, **fields):
    """An item that is given these DBpedia entities."""
    return {"id": item_id, "entities": [{"iri": DBR + name} for name in names], **fields}


class ApiClient:
    def __init__(self, engine):
        self.engine = engine
        self.app = create_app(engine)
        self.client = self.app.test_client(use_cookies=False)

    def send(self, method, path, body=None, token=None, **params):
        """The raw response. The token is an admin's unless one is given; "" is no token."""
        token = self.engine.tokens.local if token is None else token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        payload = {"data": body} if isinstance(body, bytes) else {"json": body}
        return self.client.open(
            f"/api/v1{path}", method=method, headers=headers, query_string=params, **payload
        )

    def __call__(self, method, path, body=None, token=None, **params):
        response = self.send(method, path, body, token, **params)
        assert response.status_code < 300, response.text
        return response.json if response.is_json else response.text

    def token(self, role, viewer=None):
        return self.engine.tokens.issue(role, viewer=viewer and self.engine.viewers.get(viewer)).token

    def react(self, viewer, item, action="thumbs_up", **fields):
        return self(
            "POST", "/events", {"viewer": viewer, "item": item, "action": action, **fields}, consented=True
        )

    def weights(self, viewer, **params):
        preferences = self("GET", f"/viewers/{viewer}/profile", **params)["preferences"]
        return {preference["concept"]: preference["weight"] for preference in preferences}

    def scores(self, viewer, **params):
        """By id, best first."""
        items = self("GET", f"/viewers/{viewer}/recommendations", **{"top": 1000} | params)["items"]
        return {item["id"]: item["score"] for item in items}
