import pytest

from linkedtv.graph.embedded import EmbeddedStore
from stage_cases import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_queries_give_the_expected_rows(case, tmp_path):
    assert case.rows_from(EmbeddedStore(tmp_path)) == case.expected
