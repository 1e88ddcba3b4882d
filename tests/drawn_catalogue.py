"""Generated pictures of four scenes, with items whose words go with them."""

import random
from io import BytesIO

from PIL import Image, ImageDraw

WORDS = {
    "pitch": "football goal striker referee stadium league penalty",
    "sea": "harbour sailors waves ferry coast fishing tide",
    "night": "astronomy telescope galaxy comet orbit stars planet",
    "city": "housing tenants skyscraper rents builders downtown architects",
}
_FILLERS = "today report people week said news local morning"
_GROUNDS = {"pitch": (50, 140, 60), "sea": (40, 100, 180), "night": (20, 20, 40), "city": (170, 160, 150)}


def draw(scene, seed, size=(160, 120)):
    chance, (width, height) = random.Random(f"{scene} {seed}"), size
    image = Image.new("RGB", size, tuple(max(0, part + chance.randint(-30, 30)) for part in _GROUNDS[scene]))
    pen = ImageDraw.Draw(image)
    for _ in range(chance.randint(6, 14)):
        x, y, extent = chance.randrange(width), chance.randrange(height), chance.randint(4, 9) * width // 160
        shade = tuple(chance.randint(150, 255) for _ in range(3))
        if scene == "pitch":
            pen.ellipse((x, y, x + extent, y + 2 * extent), shade)
        elif scene == "sea":
            pen.line((x - 5 * extent, y, x + 5 * extent, y), shade, 2)
        elif scene == "night":
            pen.ellipse((x, y, x + extent // 2, y + extent // 2), shade)
        else:
            pen.rectangle((x, y, x + 2 * extent, height), tuple(part // 2 for part in shade))
    return image


def encoded(image, kind="PNG", **options):
    image.save(content := BytesIO(), kind, **options)
    return content.getvalue()


def story(scene, number, **fields):
    chance = random.Random(f"{number} {scene}")
    words = chance.sample(WORDS[scene].split(), 4)
    text = " ".join(words + chance.sample(_FILLERS.split(), 4))
    title = " ".join(words[:2]).capitalize()
    return {"id": f"{scene}-{number}", "title": title, "text": text, "lang": "en", **fields}


def illustrated_stories(folder, each):
    """Writes the pictures into the folder, and returns the items."""
    (folder / "stills").mkdir(parents=True, exist_ok=True)
    items = []
    for scene in WORDS:
        for number in range(each):
            draw(scene, number).save(folder / f"stills/{scene}-{number}.jpg")
            items.append(story(scene, number, image=f"/stills/{scene}-{number}.jpg"))
    return items
