import json
import shlex

import pytest
from click.testing import CliRunner

from linkedtv.cli.api import LocalApi
from linkedtv.cli.main import main
from linkedtv.cli.session import Session
from small_newsroom import like, publish


@pytest.fixture
def run(api):
    like(publish(api), "ann", "football", context={"company": "alone"})
    like(api, "bob", "space")

    def run(line):
        session = Session()
        session.path = api.engine.folder.path
        session.api = LocalApi(api.app, api.engine.tokens.local)
        result = CliRunner().invoke(main, shlex.split(line), obj=session, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout.strip()

    return run


def test_lists(run):
    options = (
        "--strategy lifr --language de --diversity 0.3 --exploration 0.5 --seed 1 --context company:alone"
    )
    [answer] = json.loads(run(f"recommend ann --top 4 {options} --format json"))
    assert (answer["strategy"], {item["lang"] for item in answer["items"]}) == ("lifr", {"de-at"})
    assert run(f"recommend ann --top 4 {options}").count("(explored)") == 2
    header, first, second = run("rank ann space-0 football-0 --format csv").splitlines()
    assert (header, first[-2:], second[-2:]) == ("item,score,recommended", ",0", ",1")
    assert run("rank ann --programme football-0").splitlines()[2].startswith("yes")
    assert run("similar space-0 --top 3").count(" space-") == 3


def test_starting_and_contexts(run):
    assert "Fußball" in run("topics --lang de")
    assert "+0.70" in run("start bob Football")
    assert "Politics" in run("context set-scope ann work Politics")
    assert "Politics" in run("profile ann --context scope:work")
    assert "Politics" not in run("profile ann")
    run("context delete-scope ann work")
    assert [line.split() for line in run("context list ann").splitlines()[2:]] == [["company:alone", "3"]]


def test_groups_and_experiments(run):
    group = run("group create ann Home")
    assert run(f"group join bob {run(f'group invite ann {group}')}") == group
    assert "ann, bob" in run("group list bob")
    assert len(run(f"group recommend ann {group} --top 3 --watching bob --format csv").splitlines()) == 4
    run(f"group invite ann {group} --cancel")
    run(f"group remove bob {group}")
    assert group not in run("group list bob")
    run("experiment start trial default lifr")
    assert "running" in run("experiment list")
    run("experiment stop trial")
    assert run("experiment results trial").count("under 5") == 2
