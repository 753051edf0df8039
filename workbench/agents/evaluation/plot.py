"""Oscillation against convergence, as SVG: the path of every trial, for each study and arm."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from workbench.agents.evaluation.experiment import Evaluation, TrialGroup
from workbench.agents.evaluation.trials import ModelTrial, TrialAttempt
from workbench.formulas.decimals import show
from workbench.study.model import Variable

_TITLES = {"alone": "Model alone", "assertions": "Model with assertions", "loop": "Full loop"}
_WIDTH, _HEIGHT, _LEFT, _TOP, _GAP_X, _GAP_Y = 280, 150, 90, 120, 70, 110
_INK, _FAINT, _PASS, _FAIL, _REGRESSED = "#1f2933", "#9aa5b1", "#0072b2", "#52606d", "#d55e00"
_LEGEND = (("passed", "passes"), ("failed", "fails"), ("regressed", "regression"), ("outside", "out of range"))


def draw(evaluation: Evaluation) -> str:
    studies = list(dict.fromkeys(cell.name for cell in evaluation.cells))
    arms = list(dict.fromkeys(cell.arm for cell in evaluation.cells))
    width, height = _LEFT + max(len(arms), 2) * (_WIDTH + _GAP_X), _TOP + len(studies) * (_HEIGHT + _GAP_Y) - 50
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib |= {"width": str(width), "height": str(height), "font-family": "sans-serif", "font-size": "12"}
    _add(svg, "rect", width=width, height=height, fill="white")
    _text(svg, 20, 28, f"Oscillation against convergence: {evaluation.model}", font_size=16, font_weight="bold")
    for index, (kind, meaning) in enumerate(_LEGEND):
        _mark(svg, 26 + index * 105, 48, kind)
        _text(svg, 36 + index * 105, 52, meaning)
    _text(svg, 450, 52, "One line a trial, dashed with the hint")
    for row, name in enumerate(studies):
        cells = [cell for cell in evaluation.cells if cell.name == name]
        top, variable = _TOP + row * (_HEIGHT + _GAP_Y), _busiest(cells)
        _text(svg, 20, top - 32, f"{name} ({'feasible' if cells[0].possible else 'paradox'})", font_weight="bold")
        label = f"{variable.name} ({variable.unit.symbol})" if variable.unit.text else variable.name
        _text(svg, 0, 0, label, text_anchor="middle", transform=f"translate(32 {top + _HEIGHT / 2}) rotate(-90)")
        longest = max(len(trial.attempts) for cell in cells for trial in cell.trials)
        for column, arm in enumerate(arms):
            panel = _add(svg, "g", transform=f"translate({_LEFT + column * (_WIDTH + _GAP_X)} {top})")
            _panel(panel, _TITLES[arm], [cell for cell in cells if cell.arm == arm], variable, max(longest, 2))
    return tostring(svg, encoding="unicode")


def _panel(panel: Element, title: str, cells: Sequence[TrialGroup], variable: Variable, attempts: int) -> None:
    def x_of(index: int) -> float:
        return 14 + (_WIDTH - 28) * index / (attempts - 1)

    def y_of(attempt: TrialAttempt) -> float:
        share = (attempt.design[variable.name] - variable.low) / (variable.high - variable.low or 1)
        return _HEIGHT * (1 - float(min(max(share, Fraction(0)), Fraction(1))))

    _add(panel, "rect", width=_WIDTH, height=_HEIGHT, fill="none", stroke=_FAINT)
    _text(panel, 0, -12, title)
    _text(panel, _WIDTH / 2, _HEIGHT + 36, "attempt", text_anchor="middle")
    for y, value in ((_HEIGHT, variable.low), (_HEIGHT / 2, (variable.low + variable.high) / 2), (0, variable.high)):
        _text(panel, -6, y + 4, show(value), text_anchor="end")
    for index in range(0, attempts, -(-attempts // 10)):
        _text(panel, x_of(index), _HEIGHT + 20, str(index + 1), text_anchor="middle")
    for cell in cells:
        for trial in cell.trials:
            points = " ".join(f"{x_of(n):.1f},{y_of(attempt):.1f}" for n, attempt in enumerate(trial.attempts))
            colour, dashes = _PASS if trial.verified else _FAINT, "4 3" if cell.hinted else "none"
            _add(panel, "polyline", points=points, fill="none", stroke=colour, stroke_dasharray=dashes, opacity=0.7)
            for index, attempt in enumerate(trial.attempts):
                _mark(panel, x_of(index), y_of(attempt), _kind(attempt, variable))


def _kind(attempt: TrialAttempt, variable: Variable) -> str:
    if not variable.low <= attempt.design[variable.name] <= variable.high:
        return "outside"
    return "passed" if attempt.passed else "regressed" if attempt.regressions else "failed"


def _busiest(cells: Sequence[TrialGroup]) -> Variable:
    """The variable that changed most often."""

    def changes(name: str, trial: ModelTrial) -> int:
        return sum(before.design[name] != after.design[name] for before, after in pairwise(trial.attempts))

    trials = [trial for cell in cells for trial in cell.trials]
    return max(cells[0].study.variables.values(), key=lambda each: sum(changes(each.name, t) for t in trials))


def _mark(parent: Element, x: float, y: float, kind: str) -> None:
    at = f"M{x:.1f} {y:.1f}"
    if kind == "passed":
        _add(parent, "circle", cx=round(x, 1), cy=round(y, 1), r=4, fill=_PASS)
    elif kind == "failed":
        _add(parent, "path", d=f"{at}m-3-3l6 6m0-6l-6 6", stroke=_FAIL, fill="none")
    elif kind == "regressed":
        _add(parent, "path", d=f"{at}m0-5l5 5-5 5-5-5z", fill=_REGRESSED)
    else:
        _add(parent, "path", d=f"{at}m0-5l5 8h-10z", stroke=_FAIL, fill="white")


def _text(parent: Element, x: float, y: float, words: str, **style: object) -> None:
    printable = "".join(character for character in words if character.isprintable())
    _add(parent, "text", x=round(x, 1), y=round(y, 1), fill=_INK, **style).text = printable


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
