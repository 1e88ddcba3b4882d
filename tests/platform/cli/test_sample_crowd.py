from linkedtv.cli.sample_crowd import add_crowd
from linkedtv.evaluation.dashboard import chapter_timeline
from linkedtv.recommend.experiments import Experiments
from linkedtv.recommend.lists import recommend
from linkedtv.recommend.options import ListOptions
from linkedtv.recommend.outcomes import outcome_of


def test_the_crowd_fills_the_dashboard_and_keeps_the_fans_list(sample_engine):
    engine = sample_engine

    def fans_list():
        answer = recommend(engine, engine.viewers.get("sample-football-fan"), ListOptions(top=4))
        return answer.strategy, {item.id for item in answer.items}

    before = fans_list()
    add_crowd(engine)
    assert fans_list() == before
    assert [chapter.viewers is not None for chapter in chapter_timeline(engine, "evening-news")] == [True] * 8
    assert outcome_of(engine, engine.feature(Experiments).running).arms[1].difference
