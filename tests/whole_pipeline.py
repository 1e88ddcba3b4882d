"""One story through every stage, whose answers must not depend on where the data is kept."""

from datetime import UTC, datetime, timedelta
from random import Random

from api_client import DBR, LUMO, about

VIEWERS = [f"viewer-{number}" for number in range(8)]
SUBJECTS = ["Association_football", "Opera", "Berlin", "Angela_Merkel", "Jazz", "Paris", "FC_Bayern_Munich"]
LINES = [
    "Angela Merkel spoke in Berlin about the election.",
    "Bayern Munich won the football match in Paris.",
    "A wildfire has spread through Greece.",
]
SHOW = {
    "id": "show",
    "title": 'The "evening" news',
    "lang": "en",
    "cues": [{"start": 10 * place, "end": 10 * place + 9, "text": LINES[place // 4]} for place in range(12)],
    "chapters": [{"id": f"show-{place}", "start": 40 * place, "end": 40 * place + 40} for place in range(3)],
}
ITEMS = [
    SHOW,
    *(
        about(
            f"item {place}/ü",
            *Random(place).sample(SUBJECTS, 2),
            title=f"Report {place}",
            published="2020-01-01",
        )
        for place in range(14)
    ),
    {"id": "draft", "text": LINES[0], "draft": True},
]
START = datetime(2024, 5, 1, 18, tzinfo=UTC)
# These differ from one installation or moment to the next.
_UNSTABLE = {"iri", "viewer_iri", "received", "updated", "edit", "last"}


def events_of(viewer):
    chance, events = Random(viewer), []
    for item in chance.sample(ITEMS[1:10], 7):
        context = chance.choice([{"company": "alone"}, {"place": "the attic"}, None])
        action = chance.choice(["thumbs_up", "thumbs_up", "thumbs_down", "bookmark", "seek+"])
        events.append({"item": item["id"], "action": action, "context": context})
    for beat in range(30):
        events.append(
            {"item": "show", "action": "viewer_looking", "value": chance.randrange(3), "position": 4 * beat}
        )
    events.append({"item": "show", "action": "stars", "value": chance.randrange(1, 6), "position": 85})
    times = (START + timedelta(seconds=4 * place) for place in range(len(events)))
    return [
        event | {"viewer": viewer, "id": f"event-{place}", "time": time.isoformat()}
        for place, (event, time) in enumerate(zip(events, times, strict=True))
    ]


def tell_story(api):
    """Returns the answers along the way, by step."""
    answers, first, second = {}, *(f"/viewers/{viewer}" for viewer in VIEWERS[:2])

    def look(step, *paths, **params):
        for path in paths or (f"{first}/profile", f"{first}/recommendations", f"{second}/interests"):
            answers[f"{step}: {path}"] = comparable(api("GET", path, **params))

    answers["import"] = api("POST", "/items", ITEMS), api("POST", "/items", ITEMS)
    events = [event for viewer in VIEWERS for event in events_of(viewer)]
    answers["events"] = [api("POST", "/events", part, consented=True) for part in (events[::2], events)]
    look("learned")
    look("learned", f"{first}/interests", level="shots")
    look("content", "/items/show", "/items/draft", "/editing/items/show", "/audience/topics", "/topics")
    answers["train"] = api("POST", "/train")
    look("trained")
    look("trained", f"{first}/contexts", f"{first}/plain-profile", "/similar/show-1", "/related/show-0")
    look("dashboard", "/audience/timeline/show")
    look("search", "/search", q="football", viewer=VIEWERS[0])
    look("evidence", f"{first}/evidence", concept=DBR + "Berlin")

    api("PUT", f"{first}/preferences", {"concept": DBR + "Jazz", "weight": -0.9})
    api("PUT", f"{first}/scopes", {"name": "work", "concepts": [DBR + "Opera"]})
    api("POST", f"{first}/searches", {"q": "Berlin"})
    api("POST", "/editing/items/show", {"op": "reject", "chapter": "show-0", "entity": DBR + "Berlin"})
    api("POST", "/editing/items/show", {"op": "merge", "chapter": "show-1", "other": "show-2"})
    api("POST", "/editing/items/draft", {"op": "publish"})
    api("PUT", "/editing/corrections", {"entity": DBR + "Paris", "topics": [LUMO + "Sports"]})
    api("DELETE", f"/items/{ITEMS[-2]['id']}")
    look("edited")
    look("edited", "/editing/items", "/items/draft")

    history = api("GET", f"{first}/events", limit=100)["events"]
    for event in [event for event in history if event["context"]]:
        api("DELETE", f"{first}/events/{event['id']}")
    api("POST", f"{second}/reset")
    api("DELETE", f"/viewers/{VIEWERS[2]}")
    api("POST", "/audience/settle")
    answers["resent"] = api("POST", "/events", events_of(VIEWERS[0]) + events_of(VIEWERS[1]))
    look("deleted")
    return answers


def comparable(answer):
    if isinstance(answer, dict):
        return {key: comparable(value) for key, value in answer.items() if key not in _UNSTABLE}
    if isinstance(answer, list):
        return list(map(comparable, answer))
    if isinstance(answer, str) and answer.startswith(str(datetime.now(UTC).year)):
        return "lately"
    return answer


def differences(found, expected, place=""):
    """A store may add numbers in another order, so those may differ a little."""
    if isinstance(found, dict) and isinstance(expected, dict) and found.keys() == expected.keys():
        return [line for key in found for line in differences(found[key], expected[key], f"{place}/{key}")]
    if isinstance(found, list) and isinstance(expected, list):
        return differences(dict(enumerate(found)), dict(enumerate(expected)), place)
    near = isinstance(found, float) and isinstance(expected, float) and abs(found - expected) < 2e-4
    return [] if near or found == expected else [f"{place}: {str(found)[:200]} is not {str(expected)[:200]}"]
