from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.errors import InputError, TooLargeError
from linkedtv.lifr.krss import MAX_CHARACTERS, escape, form, read_krss, write_krss

names = st.text(min_size=1, max_size=8).map(escape)
concepts = st.recursive(
    names,
    lambda inner: (
        st.builds(form, st.sampled_from(["AND", "OR"]), inner, inner)
        | st.builds(form, st.sampled_from(["SOME", "ALL"]), names, inner)
    ),
    max_leaves=6,
)


@given(st.lists(st.builds(form, st.just("IMPLIES"), concepts, concepts), max_size=4))
def test_what_is_written_reads_back(statements):
    assert read_krss(write_krss(statements)) == statements


@given(st.text(min_size=1))
def test_any_name_survives_escaping(name):
    (statement,) = read_krss(f"(WEIGHT {escape(name)} 1)")
    assert unquote(statement.arguments[0]) == name


def test_comments_case_quotes_and_line_ends_are_understood():
    text = (
        "\ufeff; a (comment\r\n(implies |Rock (music)|\r\n  (and R&B b)) ; more\r(define-primitive-concept c)"
    )
    statements = read_krss(text)
    assert statements == [
        form("IMPLIES", "Rock (music)", form("AND", "R&B", "b")),
        form("IMPLIES", "c", "TOP"),
    ]
    assert [statement.line for statement in statements] == [2, 4]
    assert read_krss(write_krss(statements)) == statements


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("(IMPLIES a b", "never closed"),
        ("(IMPLIES a (AND b c)\n(IMPLIES c d)", "never closed"),
        ("(IMPLIES a b))", "outside any statement"),
        ("(IMPLY a b)", "'IMPLY' is not known"),
        ("()", "not known"),
        ("(IMPLIES a (XOR b c))", "'XOR' is not known"),
        ("(IMPLIES a)", "wrong arguments"),
        ("(IMPLIES |a b)", "closing '|'"),
        ("(WEIGHT a 0,8)", "decimal point"),
        ("(WEIGHT a nan)", "decimal point"),
        ("(WEIGHT a 1.5)", "from 0 to 1"),
        ("(INSTANCE x a <= 0.5)", "least degree"),
    ],
)
def test_a_fault_is_named_with_its_line(fault, cause):
    with pytest.raises(InputError, match=r"^a\.krss, line 2: ") as raised:
        read_krss(f"(IMPLIES x y)\n{fault}", "a.krss")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    "text", ["(IMPLIES a " + "(NOT " * 9999, " " * (MAX_CHARACTERS + 1)], ids=["deep", "long"]
)
def test_limits(text):
    with pytest.raises(TooLargeError):
        read_krss(text)
