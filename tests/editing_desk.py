"""A small bulletin, and an editor who works on it through the API."""

from api_client import DBR

MERKEL, BERLIN, BAYERN, PARIS = (
    DBR + name for name in ("Angela_Merkel", "Berlin", "FC_Bayern_Munich", "Paris")
)
LINES = [
    "😀 Angela Merkel spoke in Berlin.",
    "She then flew to Paris.",
    "Bayern Munich won again.",
    "Fans of Kiezkicker Nord cheered in Berlin.",
]
SHOW = {
    "id": "show",
    "lang": "en",
    "cues": [{"start": 10 * place, "end": 10 * place + 8, "text": line} for place, line in enumerate(LINES)],
    "chapters": [
        {"id": "politics", "title": "First", "start": 0},
        {"id": "sport", "title": "Second", "start": 20, "end": 40},
    ],
}


class Editor:
    def __init__(self, api, name="ada"):
        self.api, self.token = api, api.engine.tokens.issue("editor", name=name).token

    def send(self, op, **fields):
        return self.api.send("POST", "/editing/items/show", {"op": op, **fields}, self.token)

    def __call__(self, op, **fields):
        return self.api("POST", "/editing/items/show", {"op": op, **fields}, self.token)

    def state(self, chapter=None):
        return self.api(
            "GET", "/editing/items/show", token=self.token, **({"chapter": chapter} if chapter else {})
        )

    def notes(self, chapter):
        """By entity, each with the `words` at its spans."""
        detail = self.state(chapter)["chapter"]
        return {
            note["entity"]: note | {"words": [detail["text"][start:end] for start, end in note["spans"]]}
            for note in detail["annotations"]
        }

    def outline(self):
        return [(chapter["id"], chapter["start"], chapter["end"]) for chapter in self.state()["chapters"]]
