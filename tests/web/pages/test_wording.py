import re
from importlib.resources import files

from babel.messages.extract import extract_from_dir

from linkedtv.web.wording import german


def phrases():
    methods = [("**.py", "python"), ("templates/**.html", "jinja2")]
    options = {"templates/**.html": {"trimmed": "true", "silent": "false", "newstyle_gettext": "true"}}
    for _, _, message, _, _ in extract_from_dir(str(files("linkedtv.web")), methods, options):
        yield from filter(None, [message] if isinstance(message, str) else message)


def test_every_phrase_has_a_german_form_with_the_same_placeholders():
    found = set(phrases())
    assert "Sign in" in found
    assert sorted(phrase for phrase in found if not german().get(phrase)) == []
    for phrase in found:
        assert set(re.findall(r"%\(\w+\)", german()[phrase])) == set(re.findall(r"%\(\w+\)", phrase)), phrase
