import re

import pytest

from reference import ROOT, pages

DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_matches_the_code():
    assert [path.name for path, content in pages().items() if path.read_text() != content] == [], (
        "run `make docs`"
    )


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_links_lead_somewhere_and_the_readme_lists_each_page(document):
    prose = re.sub(r"```.*?```|`.*?`", "", document.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [target for target in targets if not (document.parent / target).exists()] == []
    assert document.name == "README.md" or f"docs/{document.name}" in DOCUMENTS[0].read_text()
