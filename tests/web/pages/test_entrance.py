import re

import pytest
from playwright.sync_api import expect

from browsing import PHONE, assert_accessible
from linkedtv.accounts.people import People
from linkedtv.web.app import create_app

PASSWORD = "a long enough phrase"


def csrf_of(client):
    return re.search(r'csrf-token" content="([^"]+)', client.get("/sign-in").text)[1]


def sign_in(client, **fields):
    return client.post(
        "/sign-in", data={"csrf_token": csrf_of(client), "name": "desk", "password": PASSWORD} | fields
    )


@pytest.fixture
def client(engine):
    engine.feature(People).create("desk", PASSWORD, "editor")
    return create_app(engine).test_client()


def test_a_session_needs_the_csrf_token_to_change_anything(client):
    assert sign_in(client, csrf_token="").status_code == 400
    assert sign_in(client, password="wrong").status_code == 401
    assert sign_in(client).status_code == 302
    assert client.post("/api/v1/items", json={"id": "a"}).status_code == 400
    headers = {"X-CSRFToken": csrf_of(client)}
    assert (
        client.post(
            "/api/v1/items", json={"id": "a"}, headers=headers | {"Sec-Fetch-Site": "cross-site"}
        ).status_code
        == 401
    )
    assert client.post("/api/v1/items", json={"id": "a"}, headers=headers).status_code == 200


def test_signing_out_ends_a_copied_cookie_too(client):
    sign_in(client)
    headers = {"X-CSRFToken": csrf_of(client)}
    cookie = client.get_cookie("linkedtv").value
    client.post("/sign-out", headers=headers)
    client.set_cookie("linkedtv", cookie)
    assert client.post("/api/v1/items", json={"id": "a"}, headers=headers).status_code == 401


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/editor?q=a", "/editor?q=a"),
        ("//other.example", "/"),
        ("/\\other.example", "/"),
        ("https://other.example", "/"),
    ],
)
def test_signing_in_leads_only_to_this_site(client, wanted, reached):
    assert sign_in(client, next=wanted).location == reached


def test_one_click_sign_in_exists_only_in_the_demo(client):
    assert client.post("/demo/admin", data={"csrf_token": csrf_of(client)}).status_code == 404
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_a_person_signs_in_by_keyboard_in_german_on_a_phone(visit, server):
    server.api("POST", "/accounts", {"name": "desk", "password": PASSWORD, "role": "editor"})
    page = visit("/", locale="de-DE", viewport=PHONE, color_scheme="dark")
    assert_accessible(page)
    page.keyboard.type("desk")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    expect(page.get_by_role("button", name="Abmelden")).to_be_visible()
    page.goto("/no-such-page")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("heading", name="There is nothing here")).to_be_visible()
