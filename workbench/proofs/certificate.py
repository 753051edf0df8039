"""What a certificate says, and its file. Terms are referred to by their position in the list of terms."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from workbench.files import decode
from workbench.formats import FormatError, check_format
from workbench.proofs.terms import ProofNode, Rational
from workbench.study.problem import Scenario

FORMAT = 2
KIND = "paradox certificate"
LARGEST_FILE = 200_000_000
_NUMBER = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,4000})?")


class CertificateError(Exception):
    """The text is not a certificate, or the certificate does not prove the study's paradox."""


class Lemma(NamedTuple):
    """A linear fact about one term, whose bounds the checker works out: see `proofs.lemmas`."""

    kind: str
    term: int
    numbers: tuple[float | Rational, ...] = ()
    others: tuple[int, ...] = ()
    """Further terms that it speaks of."""


@dataclass(frozen=True, slots=True)
class Narrow:
    """Use the definition of `term` to narrow `target`: the term itself, or one of its operands."""

    term: int
    target: int


@dataclass(frozen=True, slots=True)
class Shave:
    """The operand `target` cannot be beyond `point`, because `term` would then be outside its own bounds."""

    term: int
    target: int
    above: bool
    point: Fraction


@dataclass(frozen=True, slots=True)
class Combine:
    """Add up weighted lemmas, and narrow `columns` by the total: each a term, or as `-1 - term` its logarithm."""

    lemmas: tuple[Lemma, ...]
    weights: tuple[Fraction, ...]
    columns: tuple[int, ...]


Step = Narrow | Shave | Combine


@dataclass(frozen=True, slots=True)
class ProofBranch:
    """Steps that end in a contradiction, or in a split: the term is at most the point, or above it."""

    steps: tuple[Step, ...]
    split: tuple[int, Fraction] | None = None


@dataclass(frozen=True, slots=True)
class Certificate:
    """A claim that some constraints cannot all hold. It proves nothing until `checker.check` has accepted it."""

    conditions: tuple[tuple[str, Scenario], ...]
    """The constraints that cannot all hold, each with the case and deviations in which the proof uses it."""
    terms: tuple[ProofNode, ...]
    branches: tuple[ProofBranch, ...]
    """The tree in preorder: after a split come its whole lower side, and then its upper side."""

    @property
    def constraints(self) -> tuple[str, ...]:
        """The names of those that it rests on, each once, in order of first use."""
        return tuple(dict.fromkeys(name for name, _ in self.conditions))


def dumps(certificate: Certificate) -> str:
    """JSON with one condition, term or branch on each line. Numbers are exact fractions, as text."""
    sections: dict[str, list[object]] = {
        "conditions": [
            {"constraint": name, "case": scenario.case, "deviations": {n: str(d) for n, d in scenario.deviations}}
            for name, scenario in certificate.conditions
        ],
        "terms": [[t.kind, t.operands, [str(n) for n in t.numbers], t.name] for t in certificate.terms],
        "branches": [
            {"steps": [_written(step) for step in b.steps], "split": b.split and [b.split[0], str(b.split[1])]}
            for b in certificate.branches
        ],
    }
    lines = [f'"kind": "{KIND}"', f'"format": {FORMAT}']
    for name, entries in sections.items():
        body = ",\n".join(json.dumps(entry, ensure_ascii=False, separators=(",", ":")) for entry in entries)
        lines.append(f'"{name}": [\n{body}\n]')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _written(step: Step) -> list[object]:
    match step:
        case Narrow():
            return ["narrow", step.term, step.target]
        case Shave():
            return ["shave", step.term, step.target, "above" if step.above else "below", str(step.point)]
        case Combine():
            rows = [
                [
                    str(weight),
                    lemma.kind,
                    lemma.term,
                    [str(Fraction(number)) for number in lemma.numbers],
                    *lemma.others,
                ]
                for weight, lemma in zip(step.weights, step.lemmas, strict=True)
            ]
            return ["combine", step.columns, rows]


def read(path: Path) -> Certificate:
    """The certificate in a file, not yet checked.

    Raises OSError if the file cannot be read, and CertificateError if it is too large or `loads` refuses it.
    """
    with path.open("rb") as stream:
        content = stream.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise CertificateError(f"it is larger than {LARGEST_FILE // 10**6} MB")
    return loads(decode(content))


def loads(text: str) -> Certificate:
    """Read the text of this format or an earlier one. Only its shape is checked, not what it claims.

    Raises CertificateError for anything else, a newer format included.
    """
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"it is not JSON, or is cut short: {error}") from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise CertificateError("it is not a paradox certificate; `workbench solve STUDY --proof FILE` writes one")
    try:
        check_format(document, FORMAT)
    except FormatError as error:
        raise CertificateError(str(error)) from None
    section = "conditions"
    try:
        conditions = tuple(map(_condition, document[section]))
        terms = tuple(map(_term, document[section := "terms"]))
        branches = tuple(map(_branch, document[section := "branches"]))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CertificateError(f"its {section} are damaged ({type(error).__name__}: {str(error)[:100]})") from None
    return Certificate(conditions, terms, branches)


def _number(text: str) -> Fraction:
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is not a fraction")
    return Fraction(text)


def _index(value: object) -> int:
    if type(value) is not int:
        raise ValueError(f"{value!r} is not the position of a term")
    return value


def _condition(entry: Any) -> tuple[str, Scenario]:
    deviations = tuple((name, _number(text)) for name, text in entry["deviations"].items())
    return str(entry["constraint"]), Scenario(str(entry["case"]), deviations)


def _term(entry: Any) -> ProofNode:
    kind, operands, numbers, name = entry
    return ProofNode(str(kind), tuple(map(_index, operands)), tuple(map(_number, numbers)), str(name))


def _branch(entry: Any) -> ProofBranch:
    steps = tuple(map(_step, entry["steps"]))
    if entry["split"] is None:
        return ProofBranch(steps)
    term, point = entry["split"]
    return ProofBranch(steps, (_index(term), _number(point)))


def _step(entry: Any) -> Step:
    match entry:
        case ["narrow", term, target]:
            return Narrow(_index(term), _index(target))
        case ["shave", term, target, "above" | "below" as side, point]:
            return Shave(_index(term), _index(target), side == "above", _number(point))
        case ["combine", columns, rows]:
            lemmas = tuple(
                Lemma(str(kind), _index(term), tuple(map(_number, numbers)), tuple(map(_index, others)))
                for _, kind, term, numbers, *others in rows
            )
            listed = columns if isinstance(columns, list) else [] if columns is None else [columns]  # Format 1 has one.
            return Combine(lemmas, tuple(_number(row[0]) for row in rows), tuple(map(_index, listed)))
    raise ValueError(f"{entry!r} is not a step")
