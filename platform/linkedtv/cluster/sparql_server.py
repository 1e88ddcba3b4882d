"""A client of one outside store, by the SPARQL 1.1 Protocol."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

import pyoxigraph
import requests
from pyoxigraph import DefaultGraph, RdfFormat
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from urllib3 import Retry

from linkedtv.cluster.settings import StoreAddress
from linkedtv.errors import InputError, TooLargeError, UnavailableError
from linkedtv.graph.store import Row
from linkedtv.graph.terms import Triple, lines_of

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 600
# Virtuoso answers 200 when its limit of rows or of time cuts a result off, and says so only in these.
_CUT_OFF = ("X-SPARQL-MaxRows", "X-SQL-State")
# All of our own requests may be repeated. Virtuoso answers 500 to the loser of a deadlock.
_AGAIN = Retry(
    2, allowed_methods=None, status_forcelist=(500, 503), backoff_factor=0.1, raise_on_status=False
)

Form = Mapping[str, str | Sequence[str]]


class RefusedError(UnavailableError):
    """The store will never carry out this request."""


class SparqlServer:
    def __init__(self, address: StoreAddress) -> None:
        self.address = address
        self._repeating, self._once = _session(_AGAIN), _session(0)
        self._reader, self._writer = _credentials(address), _credentials(address)

    def select(self, text: str) -> list[Row]:
        answer = json.loads(self._ask(text, "application/sparql-results+json"))
        names = answer["head"]["vars"]
        return [
            tuple([row[name]["value"] if name in row else None for name in names])
            for row in answer["results"]["bindings"]
        ]

    def construct(self, text: str) -> list[Triple]:
        """Spelt as the embedded store spells them, so that equal triples are equal lines."""
        speller = pyoxigraph.Store()
        speller.load(self._ask(text, "application/n-triples"), RdfFormat.N_TRIPLES)
        return lines_of(speller.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()) or b"")

    def update(self, text: str) -> None:
        url = self.address.update or self.address.query
        _post(self._repeating, url, ("update", text), "*/*", _ANSWER_SECONDS, auth=self._writer)

    def relay(self, form: Form, media_type: str, seconds: float, most_bytes: int) -> bytes:
        """For somebody else's query, which is sent once and may be refused."""
        body = bytearray()
        try:
            response = _post(
                self._once, self.address.query, form, media_type, seconds, auth=self._reader, stream=True
            )
            with closing(response):
                for piece in response.iter_content(1 << 16):
                    body += piece
                    if len(body) > most_bytes:
                        raise TooLargeError(
                            f"the result is larger than {most_bytes:,} bytes; page through it with LIMIT"
                        )
        except RefusedError as error:
            raise InputError(str(error)) from error
        except requests.RequestException as error:
            raise UnavailableError(f"the store at {self.address.query} broke off its answer") from error
        return bytes(body)

    def close(self) -> None:
        self._repeating.close()
        self._once.close()

    def _ask(self, text: str, media_type: str) -> bytes:
        url = self.address.query
        return _post(
            self._repeating, url, ("query", text), media_type, _ANSWER_SECONDS, auth=self._reader
        ).content


def _session(retries: Retry | int) -> requests.Session:
    session = requests.Session()
    # Viewers' data never goes through a proxy that the environment names for the web.
    session.trust_env = False
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(pool_maxsize=40, max_retries=retries))
    return session


def _post(
    session: requests.Session,
    url: str,
    request: Form | tuple[str, str],
    media_type: str,
    seconds: float,
    **options: Any,
) -> requests.Response:
    headers = {"Accept": media_type, "Accept-Encoding": "identity"}
    if isinstance(request, tuple):
        # Percent-encoding a long text for a form would take as long as the store takes to carry it out.
        headers["Content-Type"] = f"application/sparql-{request[0]}"
    body = request[1].encode() if isinstance(request, tuple) else request
    try:
        response = session.post(
            url, body, headers=headers, timeout=(_CONNECT_SECONDS, seconds), allow_redirects=False, **options
        )
    except requests.ReadTimeout as error:
        raise UnavailableError(f"the store at {url} gave no answer within {seconds:g} s") from error
    except requests.RequestException as error:
        raise UnavailableError(f"the store at {url} does not answer; start it, or mend `stores`") from error
    if response.status_code >= requests.codes.multiple_choices:
        # Later lines quote the request, which may hold a viewer's data.
        cause = response.text.strip().partition("\n")[0][:200]
        kind = RefusedError if response.status_code == requests.codes.bad_request else UnavailableError
        raise kind(f"the store at {url} answered {response.status_code}: {cause}")
    if response.status_code == requests.codes.partial or any(name in response.headers for name in _CUT_OFF):
        response.close()
        raise UnavailableError(f"the store at {url} cut a result off; lift its limits on rows and time")
    return response


def _credentials(address: StoreAddress) -> AuthBase | None:
    scheme = HTTPDigestAuth if address.auth == "digest" else HTTPBasicAuth
    return scheme(address.user, address.password.get_secret_value()) if address.user else None
