"""The HTTP API as commands call it, over a socket or within the process."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from linkedtv.cli.progress import progress_shown
from linkedtv.errors import InputError, UnavailableError
from linkedtv.operation.progress import Job

if TYPE_CHECKING:
    from flask import Flask


def viewer_path(viewer_id: str, rest: str = "") -> str:
    # The server decodes %2F before it routes, so "anna/events" would reach the events of "anna".
    if "/" in viewer_id or not viewer_id.strip("."):
        raise InputError(f"{viewer_id!r} is no viewer id, which cannot hold '/', be empty or be only dots")
    return f"/viewers/{quote(viewer_id, safe='')}{rest}"


_SETTLE = "/profiles/settle"


class Api(ABC):
    def __init__(self, token: str) -> None:
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    @abstractmethod
    def _send(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, bytes]: ...

    def request(
        self,
        method: str,
        target: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        places: Sequence[str] = (),
    ) -> bytes:
        """`places` says where each record of the body came from, for the message if one is refused."""
        with progress_shown(partial(self._jobs, target, Job("Working"))):
            status, answer = self._send(method, target, body, {**self._headers, **(headers or {})})
        if status < 400:
            return answer
        fault = json.loads(answer)
        if places and fault.get("index") is not None:
            raise InputError(f"{places[fault['index']]}: {fault['cause']}")
        raise InputError(fault["error"])

    def call(
        self, method: str, path: str, body: Any = None, places: Sequence[str] = (), **params: Any
    ) -> Any:
        """JSON in and out of a route under /api/v1. A body of bytes is sent as it is."""
        encoded = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        answer = self.request(method, _target(path, params), encoded, places=places)
        return json.loads(answer) if answer else None

    def get(self, path: str, **params: Any) -> Any:
        return self.call("GET", path, **params)

    def post(self, path: str, body: Any = None, places: Sequence[str] = (), **params: Any) -> Any:
        return self.call("POST", path, body, places, **params)

    def text(self, path: str, **params: Any) -> str:
        return self.request("GET", _target(path, params)).decode()

    def settle(self) -> None:
        """Wait until the profiles that this command changed are stored."""
        self.post(_SETTLE)

    def _jobs(self, target: str, waiting: Job) -> list[Job]:
        """What the server is busy with while a request waits, or else that wait itself."""
        try:
            found = json.loads(self._send("GET", "/api/v1/jobs", None, self._headers)[1])
            jobs, left = [Job(**each) for each in found["jobs"]], found["waiting_profiles"]
        except UnavailableError, KeyError, ValueError:
            return [waiting]
        if target == _target(_SETTLE, {}):
            waiting.title, waiting.total = "Storing profiles", max(waiting.total or 0, left)
            waiting.done = waiting.total - left
        return [waiting, *jobs]


def _target(path: str, params: dict[str, Any]) -> str:
    given = {name: value for name, value in params.items() if value is not None}
    return f"/api/v1{path}?{urlencode(given, doseq=True)}"


class LocalApi(Api):
    def __init__(self, app: Flask, token: str) -> None:
        super().__init__(token)
        self._client = app.test_client(use_cookies=False)

    def _send(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, bytes]:
        response = self._client.open(target, method=method, data=body, headers=headers)
        return response.status_code, response.get_data()


class RemoteApi(Api):
    def __init__(self, url: str, token: str) -> None:
        import requests

        super().__init__(token)
        self.url = url
        self._session = requests.Session()
        # The local token must not travel through a proxy.
        self._session.trust_env = False

    def is_up(self) -> bool:
        try:
            return self._session.get(f"{self.url}/health", timeout=5).ok
        except OSError:
            return False

    def _send(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, bytes]:
        try:
            response = self._session.request(method, self.url + target, data=body, headers=headers)
        except OSError as error:
            raise UnavailableError(f"lost the server at {self.url}; run the command again") from error
        return response.status_code, response.content
