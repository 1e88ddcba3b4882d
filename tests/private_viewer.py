"""A small installation with one viewer whose every word can be searched for."""

import time
from pathlib import Path

from api_client import DBR, about

VIEWER = "outside-id-7f3a9c"
NAME = "henrietta-quillfeather"
PASSWORD = "correct horse battery"
EVENT_IDS = ["event-id-b41e01", "event-id-b41e02", "event-id-b41e03"]
FREE_TEXT = ["hideout-9d2c", "attic-of-the-old-mill"]
SCOPE = "scope-name-5e81"
WORDS = [VIEWER, NAME, *EVENT_IDS, *FREE_TEXT, SCOPE]
DRAFT_TITLE = "embargoed-title-c07d"

ITEMS = [
    about("football", "Association_football", title="Cup final"),
    about("opera", "Opera", title="First night"),
    about("berlin", "Berlin", title="In the capital"),
    about("draft", "Paris", title=DRAFT_TITLE, draft=True),
]
EVENTS = [
    {"id": EVENT_IDS[0], "item": "football", "action": "thumbs_up", "time": "2024-05-01T18:00:00Z"},
    {"item": "berlin", "action": "stars", "value": 4, "time": "2024-05-02T18:00:00Z", "position": 3},
    {"id": EVENT_IDS[1], "item": "opera", "action": "thumbs_down", "context": {FREE_TEXT[0]: FREE_TEXT[1]}},
    {"id": EVENT_IDS[2], "item": "football", "action": "play", "context": {"company": "alone"}},
]
PATH = f"/viewers/{VIEWER}"


def events(viewer=VIEWER):
    return [event | {"viewer": viewer} for event in EVENTS]


def populate(api):
    """`api` is called as an ApiClient is. Returns the viewer's token."""
    api("POST", "/items", ITEMS)
    for viewer in (VIEWER, "other"):
        api("PUT", f"/viewers/{viewer}/consent", {"tracking": True})
    api("POST", "/events", [*events(), {"viewer": "other", "item": "opera", "action": "thumbs_up"}])
    api("PUT", f"{PATH}/preferences", {"concept": DBR + "Jazz", "weight": 0.7})
    api("PUT", f"{PATH}/scopes", {"name": SCOPE, "concepts": [DBR + "Opera"]})
    api("POST", "/accounts", {"name": NAME, "password": PASSWORD, "role": "viewer", "viewer": VIEWER})
    return api("POST", f"{PATH}/tokens", {"days": 366})["token"]


def found_in(folder, words):
    """Those of the words that any file in the folder holds."""
    contents = [_read(path) for path in Path(folder).rglob("*") if path.is_file()]
    return [word for word in words if any(word.encode() in content for content in contents)]


def _read(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def eventually(condition):
    """Wait for a background job."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
