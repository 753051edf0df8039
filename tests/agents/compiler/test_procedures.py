from pathlib import Path

import pytest

from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_text
from workbench.study.reader import load

HERE = Path(__file__).parent
REACTOR = load(HERE / "reactor.yaml")
LINES = [line for line in (HERE / "procedures.txt").read_text("utf-8").splitlines() if not line.startswith("#")]


def items_of(text):
    return compile_specification(from_text(text), REACTOR).items


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_procedure_s_sentence_gets_its_draft_or_is_kept_in_words(line):
    text, _, expected = line.partition(" => ")
    (item,) = items_of(text)
    found = f"{item.draft.assertion}{' ?' * bool(item.draft.doubts)}" if item.draft else ""
    assert (item.category, found) == ("hard" if expected else "abstain", expected), f"{text} {item.reason}"


def test_a_chinese_document_is_split_at_its_own_stops_and_titles():
    items = items_of("安全要求\n反应温度不得\n超过85℃。搅拌转速宜大于100 rpm。\n严禁下列情况：\n1、釜内压力大于1 MPa")
    assert [(item.category, item.draft and item.draft.assertion) for item in items] == [
        ("residual", None),
        ("hard", "反应温度 <= 85 [degC]"),
        ("advisory", "搅拌转速 > 100 [rpm]"),
        ("abstain", None),
        ("abstain", None),
    ]
