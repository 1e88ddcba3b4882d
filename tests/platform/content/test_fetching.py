import json
import socket
import time

import pytest

from linkedtv.content.fetching import FetchSettings, fetch, is_public
from linkedtv.errors import InputError
from running import run_linkedtv
from serving_pages import serving

ALLOWED = FetchSettings(fetch_allowed_hosts=["127.0.0.1"], fetch_megabytes=1)


def test_address_classes():
    closed = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 224.0.0.1 255.255.255.255
        :: ::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1"""
    assert [address for address in closed.split() if is_public(address)] == []
    assert all(
        map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
    )


def test_loopback_is_refused_in_any_spelling_before_any_request():
    with serving({"/": b"secret"}) as site:
        for host in ("127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"):
            with pytest.raises(InputError, match="fetch_allowed_hosts"):
                fetch(f"http://{host}:{site.server_port}/", FetchSettings())
        assert site.asked == []


def test_each_redirect_is_checked_like_the_first_address():
    with serving({"/": b"secret"}) as inner:
        answers = {"/in": f"http://localhost:{inner.server_port}/", "/loop": "/loop", "/old": "/K%C3%B6ln"}
        answers |= {"/K%C3%B6ln": b"found", "/scheme": f"ftp://127.0.0.1:{inner.server_port}/"}
        with serving(answers) as site:
            assert (
                fetch(f"{site.url}/old", ALLOWED).data == fetch(f"{site.url}/Köln", ALLOWED).data == b"found"
            )
            for path, cause in [
                ("/in", "loopback"),
                ("/loop", "redirects"),
                ("/scheme", "only http"),
                ("/gone", "404"),
            ]:
                with pytest.raises(InputError, match=cause):
                    fetch(site.url + path, ALLOWED)
        assert inner.asked == []


def test_the_name_is_looked_up_once_and_the_checked_address_is_used(monkeypatch):
    looked_up, resolve = [], socket.getaddrinfo

    def recording(host, *others, **options):
        looked_up.append(host)
        return resolve("127.0.0.1", *others, **options)

    with serving({"/": b"page"}) as site:
        monkeypatch.setattr(socket, "getaddrinfo", recording)
        fetch(f"http://news.test:{site.server_port}/", FetchSettings(fetch_allowed_hosts=["news.test"]))
        assert (looked_up, site.asked) == (
            ["news.test", "127.0.0.1"],
            [(f"news.test:{site.server_port}", "/")],
        )


def test_size_and_time_are_limited():
    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while True:
            handler.wfile.write(b"x")
            time.sleep(0.02)

    def cut_short(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 9\r\n\r\nhalf")

    with serving({"/big": b"x" * (2**20 + 1), "/drip": drip, "/cut": cut_short}) as site:
        for path, cause, seconds in [
            ("/big", "larger than 1 MB", 30),
            ("/cut", "broke off", 30),
            ("/drip", "took over", 0.2),
        ]:
            with pytest.raises(InputError, match=cause):
                fetch(site.url + path, ALLOWED.model_copy(update={"fetch_seconds": seconds}))


def test_import_fetches_linked_transcripts_up_to_its_cap(tmp_path):
    with serving({"/t.vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n"}) as site:
        link = f'<podcast:transcript url="{site.url}/t.vtt" type="text/vtt"/>'
        items = "".join(f"<item><guid>e{number}</guid><title>E</title>{link}</item>" for number in range(2))
        feed = tmp_path / "feed.xml"
        feed.write_text(
            f'<rss version="2.0" xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel>{items}</channel></rss>'
        )
        words = ["import", feed, "--dry-run", "--fetch-linked", "--max-fetches", 1]
        done = run_linkedtv(tmp_path / "data", *words, env={"LINKEDTV_FETCH_ALLOWED_HOSTS": '["127.0.0.1"]'})
    assert [len(item.get("cues", [])) for item in json.loads(done.stdout)] == [1, 0]
    assert "--max-fetches" in done.stderr
