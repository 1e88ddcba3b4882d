"""How actions become interest: the table in force, and the rules that can be learned in its place."""

from dataclasses import dataclass

from pydantic import Field

from linkedtv.engine import Engine
from linkedtv.events import tuning
from linkedtv.events.classifier import InterestRule, in_words
from linkedtv.events.deployed_rules import are_deployed, read_rules
from linkedtv.events.table import Entry, read_entries
from linkedtv.records import Record
from linkedtv.web.callers import ADMINS
from linkedtv.web.routes import route


class TableEdit(Record):
    entries: list[Entry] = Field(min_length=1, max_length=100)


class Folds(Record):
    folds: int = Field(10, ge=2, le=20)


@dataclass(frozen=True)
class InterestTable:
    table: str
    entries: list[Entry]
    rules_deployed: bool
    """If so, only the table's judgements count."""


@dataclass(frozen=True)
class WordedRule(InterestRule):
    sentence: str


@dataclass(frozen=True)
class InterestRules:
    rules: list[WordedRule]
    """The first that matches decides."""


def _worded(rules: list[InterestRule]) -> InterestRules:
    return InterestRules([WordedRule(**vars(rule), sentence=in_words(rule)) for rule in rules])


@route("GET", "/interest-table", ("analyst",))
def get_interest_table(engine: Engine) -> InterestTable:
    """The entries of the interest table in force."""
    entries = list(read_entries(engine.store, engine.interest.table).values())
    return InterestTable(engine.settings.interest_rules, entries, are_deployed(engine.store))


@route("PUT", "/interest-table", ADMINS)
def put_interest_table(engine: Engine, body: TableEdit) -> InterestTable:
    """Replace all entries of the interest table in force. Every profile follows."""
    tuning.replace_table(engine, body.entries)
    return get_interest_table(engine)


@route("GET", "/interest-rules/evaluation", ("analyst",))
def compare_interest_classifiers(engine: Engine, params: Folds) -> tuning.Comparison:
    """Cross-validate the interest classifiers on the stored observations. Nothing is stored."""
    return tuning.compare_classifiers(engine, params.folds)


@route("GET", "/interest-rules/learned", ("analyst",))
def learn_interest(engine: Engine) -> InterestRules:
    """The rules that the stored observations give today. Nothing is stored."""
    return _worded(tuning.learn_rules(engine))


@route("GET", "/interest-rules", ("analyst",))
def get_interest_rules(engine: Engine) -> InterestRules:
    """The deployed interest rules, if any."""
    return _worded(read_rules(engine.store))


@route("POST", "/interest-rules", ADMINS)
def deploy_interest_rules(engine: Engine) -> InterestRules:
    """Learn interest rules, and deploy them in place of the table's clues.

    Judgements still override them, and every profile follows.
    """
    rules = tuning.learn_rules(engine)
    tuning.deploy_rules(engine, rules)
    return _worded(rules)


@route("DELETE", "/interest-rules", ADMINS)
def undeploy_interest_rules(engine: Engine) -> None:
    """Let the table's clues count again."""
    if are_deployed(engine.store):
        tuning.deploy_rules(engine, [])
