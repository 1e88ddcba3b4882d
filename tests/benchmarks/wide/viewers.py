"""What viewers and their players do: events, profiles, lists, groups and their own data."""

import time

import simulated
from wide.site import TURNS

from api_client import LUMO

EVENTS_EACH = 100
REGULAR = "regular-0"
"""A viewer whose history grows with the size, from 100 events."""
OWN = f"/viewers/{REGULAR}"
SPORTS = LUMO + "Sports"


def _watching(site):
    """Twenty viewers follow the bulletin. Some judge what they skip, which the interest classifier needs."""
    for number in range(10 * site.viewers):
        for action in ("seek+", "thumbs_down"):
            yield {"viewer": f"viewer-{number % site.viewers}", "item": f"story-{number}", "action": action}
    for viewer in range(20):
        for number, start in enumerate(range(0, site.programme_seconds, 3 * simulated.CHAPTER_SECONDS)):
            liked, event = (viewer + number) % 3, {"viewer": f"viewer-{viewer}", "item": "bulletin"}
            for action in ("volume+", "thumbs_up") if liked else ("seek+", "thumbs_down"):
                yield event | {"action": action, "position": start + 1}


def events(site):
    history = list(simulated.events(site.items, site.viewers, EVENTS_EACH, site.seed))
    half = len(history) // 2
    file = site.file("events.jsonl", history[:half])
    site.command("Import half of the events, with profiles", "events import", file, "--consented")
    site.api("Store half of the events", "POST", "/events", history[half:], consented=True)
    site.api("Store their profiles", "POST", "/profiles/settle")
    regular = [
        event | {"context": {"company": ("alone", "with_company")[number % 2]}}
        for number, event in enumerate(simulated.events(site.items, 1, site.sized(100), site.seed, "regular"))
    ]
    site.api(None, "POST", "/events", [*regular, *_watching(site)], consented=True)
    site.settle()
    site.api("Train", "POST", "/train")
    site.api("Store all profiles after training", "POST", "/profiles/settle")
    site.command("Train, with profiles", "train")


def reacting(site):
    for turn in TURNS:
        event = {"viewer": REGULAR, "item": f"story-{turn}", "action": "thumbs_up"}
        site.api("Store one event", "POST", "/events", event)
        site.api("Top 10 after an event", "GET", f"{OWN}/recommendations")
        message = {"userId": REGULAR, "objectId": f"story-{turn}", "attributes": {"action": "bookmark"}}
        site.request("Store a message of InBeat", "API", "POST", "/gain/listener", message)
    site.api("Give consent", "PUT", f"{OWN}/consent", {"camera": True})
    code = site.api("Offer a pairing code", "POST", f"{OWN}/tracker-codes")["code"]
    token = site.api("Pair a tracker", "POST", "/tracker/pair", {"code": code})["token"]
    for turn in TURNS:
        playing = {"item": "bulletin", "position": turn, "playing": True}
        site.api("Report playback", "PUT", f"{OWN}/playing", playing)
        site.api("The tracker's status", "GET", "/tracker", token=token)
        seen = {"id": f"look-{turn}", "time": time.time(), "action": "viewer_looking", "value": turn % 2}
        site.api("Report attention", "POST", "/tracker/attention", {"events": [seen]}, token=token)
    site.api("Unpair trackers", "DELETE", f"{OWN}/trackers")


def lists(site):
    site.get("Top 10", f"{OWN}/recommendations")
    site.command("Top 10", "recommend", REGULAR)
    site.page("Top 10", "/for-you", REGULAR)
    for name, value in {
        "context": "company:alone",
        "strategy": "lifr",
        "diversity": 0.5,
        "exploration": 0.3,
        "personalization": 0.5,
        "language": "en",
    }.items():
        site.get(f"Top 10 with {name}={value}", f"{OWN}/recommendations", **{name: value})
    everyone = [f"viewer-{number}" for number in range(min(site.viewers, 1000))]
    site.api("Top 10 of every viewer", "POST", "/recommendations", {"viewers": everyone})
    site.command("Top 10 of every viewer", "recommend", "--all", "--format", "csv")
    for turn in TURNS:
        site.api("Rank a programme's chapters", "POST", f"{OWN}/ranking", {"programme": "bulletin"})
        site.api("More like this", "GET", f"/similar/story-{turn}", viewer=REGULAR)
    site.command("Rank a programme's chapters", "rank", REGULAR, "--programme", "bulletin")
    site.command("More like this", "similar", "story-1", "--viewer", REGULAR)
    site.page("Watch a programme", "/watch/bulletin", REGULAR)
    site.page("Read a story", "/watch/story-1", REGULAR)
    site.get("Bags for ranking on the device", "/bags", programme="bulletin")


def profiles(site):
    concept = site.get("A profile", f"{OWN}/profile")["preferences"][0]["concept"]
    site.command("A profile", "profile", REGULAR)
    site.page("A profile", "/profile", REGULAR)
    for form in ("turtle", "krss"):
        exported = site.get(f"A profile as {form}", f"{OWN}/profile", format=form)
    site.get("The plain profile", f"{OWN}/plain-profile")
    site.page("A profile over time", "/profile/trend", REGULAR)
    site.get("A preference's evidence", f"{OWN}/evidence", concept=concept)
    site.page("A preference's evidence", "/profile/evidence", REGULAR, concept=concept)
    site.get("A viewer's interests", f"{OWN}/interests")
    site.get("A viewer's contexts", f"{OWN}/contexts")
    site.command("A viewer's contexts", "context list", REGULAR)
    site.api("Import a KRSS profile", "PUT", "/viewers/viewer-1/krss", exported)
    site.command("Import a KRSS profile", "krss import", "viewer-2", site.file("own.krss", exported.decode()))
    for turn in TURNS:
        site.api("State a preference", "PUT", f"{OWN}/preferences", {"concept": concept, "weight": turn / 10})
        site.api("Name a scope", "PUT", f"{OWN}/scopes", {"name": "work", "concepts": [concept]})
        site.api("Delete a scope", "DELETE", f"{OWN}/scopes", name="work")
    site.command("Name a scope", "context set-scope", REGULAR, "work", concept)
    site.command("Delete a scope", "context delete-scope", REGULAR, "work")
    site.get("Topics to start from", "/topics")
    site.command("Topics to start from", "topics")
    site.page("Topics to start from", "/start", REGULAR)
    site.api("Start from topics", "POST", "/viewers/viewer-3/start", {"topics": [SPORTS]})
    site.command("Start from topics", "start", "viewer-4", SPORTS)


def groups(site):
    group = site.api("Found a group", "POST", f"{OWN}/groups", {"name": "Home"})["id"]
    for member in ("viewer-5", "viewer-6"):
        code = site.api("Invite to a group", "POST", f"{OWN}/groups/{group}/invitations")["code"]
        site.api("Join a group", "POST", f"/viewers/{member}/groups/join", {"code": code})
    site.command("Found a group", "group create", "viewer-8", "Club")
    site.command(
        "Join a group",
        "group join",
        "viewer-7",
        site.command("Invite to a group", "group invite", REGULAR, group),
    )
    site.api("Cancel invitations", "DELETE", f"{OWN}/groups/{group}/invitations")
    site.get("List groups", f"{OWN}/groups")
    site.command("List groups", "group list", REGULAR)
    for strategy in ("merged", "average"):
        site.get(f"A group's list: {strategy}", f"{OWN}/groups/{group}/recommendations", strategy=strategy)
    site.command("A group's list: average", "group recommend", REGULAR, group)
    site.page("A group's list: average", "/together", REGULAR)
    site.api("Leave a group", "DELETE", f"{OWN}/groups/{group}/members/viewer-5")
    site.command("Leave a group", "group remove", "viewer-6", group)


def own_data(site):
    site.page("My data", "/my-data", REGULAR)
    site.get("Read consent", f"{OWN}/consent")
    site.command("Give consent", "viewer consent", REGULAR, "--no-camera")
    site.api("A link that signs in", "POST", f"{OWN}/links", {})
    site.get("List viewers", "/viewers")
    site.command("List viewers", "viewer list")
    for form in ("trig", "json"):
        site.api(f"Export a viewer's data: {form}", "GET", f"{OWN}/export", format=form)
    site.command("Export a viewer's data: json", "viewer export", REGULAR)
    site.get("A page of history", f"{OWN}/events")


def erasure(site):
    for event in site.api(None, "GET", f"{OWN}/events")["events"][:3]:
        site.api("Delete an event", "DELETE", f"{OWN}/events/{event['id']}")
        site.api("Top 10 after deleting an event", "GET", f"{OWN}/recommendations")
    site.api("Reset a viewer", "POST", "/viewers/viewer-10/reset")
    site.api("Erase a viewer", "DELETE", "/viewers/viewer-11")
    site.api("Train the erased out of the audience model", "POST", "/audience/settle")
    site.settle()
    site.command("Reset a viewer, with training and profiles", "viewer reset", "viewer-12")
    site.command("Erase a viewer, with training and profiles", "viewer erase", "viewer-13")
