"""Search, related content, images and on-screen text."""

from importlib.util import find_spec

import simulated
from wide.site import TURNS
from wide.viewers import OWN, REGULAR


def search(site):
    names = [name.replace("_", " ") for name in simulated.starter_names()[site.seed :: 500]]
    site.api("The first search", "GET", "/search", q="news")
    for name in names:
        site.api("Search for a name", "GET", "/search", q=name)
    site.command("Search for a name", "search", names[0])
    for topic in ("sport", "politics", "music", "science", "Wirtschaft"):
        site.api("Search for a topic, personalized", "GET", "/search", q=topic, viewer=REGULAR)
    site.page("Search for a topic, personalized", "/search", REGULAR, q="sport")
    site.get("Search for a misspelt word", "/search", q="Berlim")
    site.get("Browse without words", "/search", viewer=REGULAR)
    for name in names:
        site.api("Record a search", "POST", f"{OWN}/searches", {"q": name})
    first, *_ = site.get("List searches", f"{OWN}/searches")["searches"]
    site.api("Delete a search", "DELETE", f"{OWN}/searches/{first['id']}")
    site.api("Delete all searches", "DELETE", f"{OWN}/searches")
    site.api("State media preferences", "PUT", f"{OWN}/media-preferences", {"language": ["en"]})
    site.get("Read media preferences", f"{OWN}/media-preferences")


def related(site):
    for turn in TURNS:
        site.api("Related to a moment", "GET", "/related/bulletin", position=100 * turn)
        live = {"text": " ".join(simulated.sentences(10, site.seed + turn))}
        site.api("Related to live subtitles", "POST", "/related", live)
    site.command("Related to a moment", "related", "bulletin", "--position", 60)
    site.get("Related to a whole programme", "/related/bulletin")


def images(site):
    from drawn_catalogue import illustrated_stories

    stories = illustrated_stories(site.scratch, site.sized(10))
    site.api(None, "POST", "/items", stories)
    story, still = stories[0]["id"], site.scratch / stories[0]["image"].lstrip("/")
    site.command("Read images and fit them to texts", "crossmodal fit", "--images", site.scratch)
    site.api("Fit known images again", "POST", "/crossmodal/fit", {"images": str(site.scratch)})
    site.get("Images for a text", "/crossmodal/images", q="goal")
    site.command("Images for a text", "crossmodal images", "goal")
    site.page("Images for a text", "/editor/images", q="goal")
    site.api("Texts for an image", "POST", "/crossmodal/texts", still.read_bytes())
    site.command("Texts for an image", "crossmodal texts", still)
    site.get("Texts for an item's image", f"/crossmodal/texts/{story}")
    site.get("A thumbnail", f"/crossmodal/thumbnails/{story}")


def screen_text(site):
    if not find_spec("rapidocr"):
        return
    import av
    from PIL import Image, ImageDraw, ImageFont

    video = site.scratch / "news.mp4"
    with av.open(video, "w") as container:
        stream = container.add_stream("mpeg4", rate=1, width=640, height=360)
        for caption in simulated.sentences(site.sized(1), site.seed):
            frame = Image.new("RGB", (640, 360), "white")
            ImageDraw.Draw(frame).text((20, 300), caption, "black", ImageFont.load_default(20))
            for _ in range(4):
                container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    site.api("Read on-screen text", "POST", "/media/screen-text", video.read_bytes())
    site.command("Read on-screen text", "ocr", video)
