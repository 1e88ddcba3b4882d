"""What an editor does: importing, linking, editing and exporting."""

import json

import simulated
from urllib3 import encode_multipart_formdata
from wide.site import TURNS

from api_client import DBR
from dump_files import triples

MERKEL = DBR + "Angela_Merkel"


def subtitles(programme):
    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"

    cues = (f"{clock(cue['start'])} --> {clock(cue['end'])}\n{cue['text']}\n" for cue in programme["cues"])
    return "\n".join(["WEBVTT\n", *cues])


def knowledge(site):
    """First, since it derives all content anew. A vocabulary's import times that on the full catalogue."""
    facts = (
        f'Local_subject_{number} label "Subject {number}"@en\nLocal_subject_{number} type Company'
        for number in range(site.sized(5000))
    )
    site.command("Import knowledge", "kb import", site.file("dump.nt", triples("\n".join(facts))))


def importing(site):
    stories = list(simulated.stories(site.items, site.seed))
    half = len(stories) // 2
    site.command("Import half of the items", "import", site.file("items.jsonl", stories[:half]))
    site.api("Import half of the items", "POST", "/items", stories[half:])
    site.api("Import them again, unchanged", "POST", "/items", stories[half:])
    for turn, text in enumerate(simulated.sentences(len(TURNS), site.seed)):
        site.api("Add one item", "POST", "/items", {"id": f"flash-{turn}", "text": text, "lang": "en"})
    for turn in TURNS:
        site.api("Remove one item", "DELETE", f"/items/flash-{turn}")


def programmes(site):
    first, second, third = (
        simulated.programme(name, site.programme_seconds, site.seed + place)
        for place, name in enumerate(("bulletin", "magazine", "special"))
    )
    site.api("Import a programme", "POST", "/items", first)
    file = site.file("magazine.vtt", subtitles(second))
    site.command("Import a programme", "import", file, "--lang", "en", "--draft", "--id", "magazine")
    site.page("The upload form", "/editor/upload")
    form = {"file": ("special.vtt", subtitles(third)), "lang": "en"}
    for feature, fields in (("Preview a programme", {}), ("Import a programme", {"store": "", "draft": ""})):
        body, media_type = encode_multipart_formdata(form | fields)
        site.request(feature, "page", "POST", "/editor/upload", body, headers={"Content-Type": media_type})
    site.command("Preview a programme", "import", file, "--dry-run")
    text = {"text": " ".join(cue["text"] for cue in first["cues"]), "lang": "en"}
    site.api("Link a programme's text", "POST", "/annotate", text)
    site.command(
        "Link a programme's text", "annotate", site.file("text.json", json.dumps({"id": "t"} | text))
    )


def reading(site):
    site.page("Open a programme in the editor", "/editor/item/magazine")
    site.get("Open a programme in the editor", "/editing/items/special")
    site.page("The work list", "/editor")
    site.get("The work list", "/editing/items")
    site.page("Search the work list", "/editor", q="story-7")
    site.get("Read a programme", "/items/bulletin")
    site.page("Read a programme as linked data", "/id/item/bulletin")
    for form in ("annotations", "nif", "vtt"):
        site.get(f"Export a programme: {form}", "/exports/bulletin", format=form)
    site.command("Export a programme: annotations", "export", "bulletin")
    for prefix in ("ang", "berl", "fc b", "subject 1", "clim"):
        site.api("Complete a concept", "GET", "/concepts", q=prefix)
        for kind in ("entities", "published", "topics", "types"):
            site.api(f"Complete in the editor: {kind}", "GET", f"/editing/{kind}", q=prefix)


def editing(site):
    def edit(feature, op, **fields):
        return site.api(feature, "POST", "/editing/items/bulletin", {"op": op, **fields})

    for turn in TURNS:
        chapter = f"bulletin-{turn}"
        edit("Rename a chapter", "rename", chapter=chapter, title=f"Story {turn}")
        edit("Annotate a chapter", "annotate", chapter=chapter, entity=MERKEL)
        edit("Accept a chapter's suggestions", "accept_all", chapter=chapter, threshold=0)
        done = edit("Split a chapter", "split", at=simulated.CHAPTER_SECONDS * turn + 60)
        edit("Undo an edit", "undo", edit=done["edit"])
        path = f"/enrichments/{chapter}"
        site.api("Enrich a chapter", "POST", path, {"item": f"story-{turn}"})
        site.api("List enrichments", "GET", "/enrichments/bulletin")
        site.api("Remove an enrichment", "DELETE", path, item=f"story-{turn}")
        entity = {"label": f"Mill Lane {turn}", "type": "dbo:Place"}
        site.api("Make an entity", "POST", "/editing/entities", entity)
        correction = {"entity": MERKEL, "types": ["dbo:Scientist"] * (turn % 2)}
        site.api("Correct an entity's type", "PUT", "/editing/corrections", correction)
    site.api("Publish a programme", "POST", "/editing/items/special", {"op": "publish"})
