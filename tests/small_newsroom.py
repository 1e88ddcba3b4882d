"""Stories on three topics, for the tests of lists."""

from api_client import LUMO, about

FOOTBALL, POLITICS, SPORT = (LUMO + name for name in ("Soccer", "Politics", "Sports"))
ENTITIES = {
    "football": ["FC_Bayern_Munich", "Borussia_Dortmund", "Lionel_Messi", "Real_Madrid_CF"],
    "politics": ["Angela_Merkel", "Barack_Obama", "Bundestag", "Emmanuel_Macron"],
    "space": ["NASA", "Mars", "International_Space_Station", "Moon"],
}


def publish(api, each=8):
    """The ids are football-0, football-1 and so on. Odd numbers are German videos, even ones English articles."""
    stories = [
        about(
            f"{topic}-{number}",
            *(names[number % 4], names[(number + 1 + number // 4) % 4]),
            **({"lang": "de-at", "kind": "video"} if number % 2 else {"lang": "en", "kind": "article"}),
        )
        for topic, names in ENTITIES.items()
        for number in range(each)
    ]
    api("POST", "/items", stories)
    return api


def like(api, viewer, topic, numbers=(0, 1, 2), action="thumbs_up", **fields):
    events = [
        {"viewer": viewer, "item": f"{topic}-{number}", "action": action, **fields} for number in numbers
    ]
    api("POST", "/events", events, consented=True)


def prefer(api, viewer, concept, **edit):
    api("PUT", f"/viewers/{viewer}/preferences", {"concept": concept, **edit})


def topics_of(item_ids):
    return [item_id.partition("-")[0] for item_id in item_ids]
