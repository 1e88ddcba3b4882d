"""A client of one outside store, by the SPARQL 1.1 Protocol."""

import json
from collections.abc import Mapping, Sequence

import pyoxigraph
import requests
from pyoxigraph import DefaultGraph, RdfFormat
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from urllib3 import Retry

from linkedtv.cluster.settings import StoreAddress
from linkedtv.errors import UnavailableError
from linkedtv.graph.store import Row
from linkedtv.graph.terms import Triple, lines_of

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 600
# Virtuoso answers 200 when its limit of rows or of time cuts a result off, and says so only in these.
_CUT_OFF = ("X-SPARQL-MaxRows", "X-SQL-State")


class RefusedError(UnavailableError):
    """The store will never carry out this request."""


class SparqlServer:
    def __init__(self, address: StoreAddress) -> None:
        self.address = address
        self._http = requests.Session()
        # Viewers' data never goes through a proxy that the environment names for the web.
        self._http.trust_env = False
        # All of our requests may be repeated. Virtuoso answers 500 to the loser of a deadlock.
        again = Retry(
            2, allowed_methods=None, status_forcelist=(500, 503), backoff_factor=0.1, raise_on_status=False
        )
        for scheme in ("http://", "https://"):
            self._http.mount(scheme, HTTPAdapter(pool_maxsize=40, max_retries=again))
        self._reader, self._writer = _credentials(address), _credentials(address)

    def select(self, text: str) -> list[Row]:
        answer = json.loads(self.ask({"query": text}, "application/sparql-results+json"))
        names = answer["head"]["vars"]
        return [
            tuple([row[name]["value"] if name in row else None for name in names])
            for row in answer["results"]["bindings"]
        ]

    def construct(self, text: str) -> list[Triple]:
        """Spelt as the embedded store spells them, so that equal triples are equal lines."""
        speller = pyoxigraph.Store()
        speller.load(self.ask({"query": text}, "application/n-triples"), RdfFormat.N_TRIPLES)
        return lines_of(speller.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()) or b"")

    def ask(self, form: Mapping[str, str | Sequence[str]], media_type: str) -> bytes:
        response = self._post(self.address.query, form, self._reader, media_type)
        if response.status_code == requests.codes.partial or any(
            name in response.headers for name in _CUT_OFF
        ):
            raise UnavailableError(
                f"the store at {self.address.query} cut a result off; lift its limits on rows and time"
            )
        return response.content

    def update(self, text: str) -> None:
        self._post(self.address.update or self.address.query, {"update": text}, self._writer, "*/*")

    def close(self) -> None:
        self._http.close()

    def _post(
        self, url: str, form: Mapping[str, str | Sequence[str]], auth: AuthBase | None, media_type: str
    ) -> requests.Response:
        try:
            response = self._http.post(
                url,
                form,
                headers={"Accept": media_type, "Accept-Encoding": "identity"},
                auth=auth,
                timeout=(_CONNECT_SECONDS, _ANSWER_SECONDS),
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise UnavailableError(
                f"the store at {url} does not answer; start it, or mend `stores`"
            ) from error
        if response.status_code >= requests.codes.multiple_choices:
            # Later lines quote the request, which may hold a viewer's data.
            cause = response.text.strip().partition("\n")[0][:200]
            kind = RefusedError if response.status_code == requests.codes.bad_request else UnavailableError
            raise kind(f"the store at {url} answered {response.status_code}: {cause}")
        return response


def _credentials(address: StoreAddress) -> AuthBase | None:
    scheme = HTTPDigestAuth if address.auth == "digest" else HTTPBasicAuth
    return scheme(address.user, address.password.get_secret_value()) if address.user else None
