"""Fetch a web address on someone's behalf, without opening the way to the server's own network."""

import http.client
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv6Address, ip_address, ip_network
from threading import Timer
from urllib.parse import SplitResult, urljoin, urlsplit

from pydantic import Field
from requests.utils import requote_uri

from linkedtv.content.readers.source import MEGABYTE, Source
from linkedtv.errors import InputError, TooLargeError
from linkedtv.settings import Section

MAX_REDIRECTS = 5

_PORTS = {"http": 80, "https": 443}
_REDIRECTS = (301, 302, 303, 307, 308)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_USE = ip_network("192.0.0.0/24")


class FetchSettings(Section):
    fetch_allowed_hosts: list[str] = Field(
        [], description="Hosts, by exact name, that may be fetched although their address is not public"
    )
    fetch_megabytes: int = Field(8, ge=1, description="The most that one fetched page or file may hold")
    fetch_seconds: float = Field(15, gt=0, description="The longest that one fetch may take, with redirects")


def is_public(address: str) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        translated = ip_address(int(parsed) & 0xFFFFFFFF) if parsed in _NAT64 else None
        if wrapped := parsed.ipv4_mapped or parsed.sixtofour or translated:
            return is_public(str(wrapped))
        return parsed.is_global and parsed in _GLOBAL_UNICAST
    return parsed.is_global and not parsed.is_multicast and parsed not in _PROTOCOL_USE


def fetch(url: str, settings: FetchSettings) -> Source:
    """The body at `url`, named by the address where it was found. Every redirect is checked like the first."""
    deadline, address = time.monotonic() + settings.fetch_seconds, url
    try:
        for _ in range(MAX_REDIRECTS + 1):
            with _response(urlsplit(address), settings, deadline) as response:
                if response.status not in _REDIRECTS or not (onward := response.getheader("Location")):
                    return Source(address, _body(address, response, settings))
                address = urljoin(address, onward)
    except TimeoutError as error:
        raise InputError(f"{url}: took over {settings.fetch_seconds:g} s; try again later") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"{url}: cannot be fetched ({error}); check the address") from error
    raise InputError(f"{url}: redirects more than {MAX_REDIRECTS} times; give the final address")


def limited_fetch(settings: FetchSettings, most: int) -> Callable[[str], Source]:
    """A `fetch` for ReadOptions, which refuses once it has been called `most` times."""
    turns = iter(range(most))

    def fetch_next(url: str) -> Source:
        if next(turns, None) is None:
            raise TooLargeError(
                f"the limit of {most} fetches is used up; `linkedtv import --max-fetches` allows more"
            )
        return fetch(url, settings)

    return fetch_next


def _checked_addresses(host: str, port: int, settings: FetchSettings) -> list[str]:
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if host not in map(str.lower, settings.fetch_allowed_hosts) and not all(map(is_public, addresses)):
        raise InputError(
            f"{host} has a private, loopback or link-local address, so it is not fetched; "
            "an admin can name it in the setting fetch_allowed_hosts"
        )
    return addresses


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    """By number, so that a second answer from DNS cannot lead elsewhere."""
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), _left(deadline) / 2)
    return socket.create_connection((addresses[-1], port), _left(deadline))


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


@contextmanager
def _cut_off_at(deadline: float, connection: socket.socket) -> Iterator[None]:
    """A socket's time-out starts anew with each byte, so a server that drips would never reach it."""

    def cut_off() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with connection.dup() as handle:
        timer = Timer(_left(deadline), cut_off)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            _left(deadline)


@contextmanager
def _response(
    url: SplitResult, settings: FetchSettings, deadline: float
) -> Iterator[http.client.HTTPResponse]:
    if url.scheme not in _PORTS or not url.hostname or url.username is not None:
        raise ValueError("only http and https addresses without a user name are fetched")
    host, port = url.hostname, url.port or _PORTS[url.scheme]
    addresses = _checked_addresses(host, port, settings)
    with _connect(addresses, port, deadline) as plain, _cut_off_at(deadline, plain):
        client = http.client.HTTPConnection(host, port)
        client.default_port, client.auto_open = _PORTS[url.scheme], 0
        secure = url.scheme == "https"
        client.sock = (
            ssl.create_default_context().wrap_socket(plain, server_hostname=host) if secure else plain
        )
        with client.sock:
            target = requote_uri((url.path or "/") + (f"?{url.query}" if url.query else ""))
            client.request("GET", target, headers={"User-Agent": "linkedtv", "Accept": "*/*"})
            with client.getresponse() as response:
                yield response


def _body(url: str, response: http.client.HTTPResponse, settings: FetchSettings) -> bytes:
    if response.status != 200:
        raise InputError(f"{url}: answered with status {response.status}; check the address")
    limit = settings.fetch_megabytes * MEGABYTE
    if (response.length or 0) > limit or len(body := response.read(limit + 1)) > limit:
        raise TooLargeError(f"{url}: is larger than {settings.fetch_megabytes} MB; see fetch_megabytes")
    if response.length:
        raise InputError(f"{url}: broke off before its end; try again")
    return body
