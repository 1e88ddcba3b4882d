from linkedtv.knowledge.class_map import Links
from linkedtv.recommend.reasons import Reason
from linkedtv.web.pages.reason_chips import most_specific


def chips(parents, **contributions):
    links = {name: Links({"subClassOf": [parent]}) for name, parent in parents.items()}
    reasons = [Reason("concept", name, value, name) for name, value in contributions.items()]
    return [reason.label for reason in most_specific(reasons, links)]


def test_a_class_gives_its_place_to_its_subclass():
    parents = {"clubs": "teams", "teams": "bodies"}
    assert chips(parents, bodies=0.4, weather=0.3, clubs=0.2) == ["clubs", "weather"]
    assert chips(parents, teams=0.4, clubs=-0.2) == ["teams", "clubs"]


def test_a_cycle_of_classes_ends():
    assert chips({"one": "two", "two": "one"}, one=0.2, two=0.1) == ["one", "two"]
