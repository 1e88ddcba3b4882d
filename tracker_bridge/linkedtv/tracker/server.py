"""The tracker's calls to a linkedtv server. They carry numbers, never pictures."""

import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, ValidationError

from linkedtv.tracker.errors import OutageError, RefusedError, TrackerError
from linkedtv.tracker.home import Pairing

TIMEOUT_SECONDS = 10
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
REFUSALS = {400, 401, 403, 413, 422}


class Status(BaseModel):
    consent: bool
    playing: bool


def _call(server: str, method: str, route: str, body: object = None, token: str = "") -> dict[str, Any]:
    try:
        response = requests.request(
            method,
            f"{server}/api/v1/tracker{route}",
            json=body,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        raise OutageError(
            f"{server} cannot be reached ({type(error).__name__}). Check the address and the network."
        ) from error
    try:
        answer = dict(response.json())
    except (TypeError, ValueError) as error:
        raise OutageError(
            f"{server} answered {response.status_code}, but not as a linkedtv server. Check the address."
        ) from error
    if response.status_code in REFUSALS:
        raise RefusedError(f"{server} refused: {answer.get('error')}", response.status_code)
    if response.status_code >= 300:
        raise OutageError(f"{server} answered {response.status_code}: {answer.get('error')}")
    return answer


def pair(server: str, code: str, allow_http: bool = False) -> Pairing:
    server = (server if "://" in server else f"https://{server}").rstrip("/")
    try:
        address = urlsplit(server)
    except ValueError as error:
        raise TrackerError(f"{server}: not an address ({error}). Write https://HOST.") from error
    if address.scheme != "https" and address.hostname not in LOOPBACK and not allow_http:
        raise TrackerError(
            f"{server} is not encrypted, so others could read when you watch. "
            "Use its https address, or --allow-http on a network that you trust."
        )
    token = _call(server, "POST", "/pair", {"code": code}).get("token")
    if not isinstance(token, str):
        raise TrackerError(f"{server} gave no token. Check that it is a linkedtv server.")
    return Pairing(server=server, token=token)


def report(pairing: Pairing, events: Sequence[object], camera: bool) -> Status:
    """Send events and say whether the camera is on. With nothing to say, only ask for the status."""
    if events or camera:
        # The server corrects this machine's clock by `sent`.
        body = {"sent": time.time(), "camera": camera, "events": events}
        answer = _call(pairing.server, "POST", "/attention", body, pairing.token)
    else:
        answer = _call(pairing.server, "GET", "", token=pairing.token)
    try:
        return Status.model_validate(answer)
    except ValidationError as error:
        raise OutageError(f"{pairing.server} gave no status. Check that it is a linkedtv server.") from error
