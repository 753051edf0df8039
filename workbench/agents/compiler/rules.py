"""Compiling a sentence by rule, with no model: who is limited, by what, and under which condition."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from workbench.agents.compiler.limits import MARK, MOVING, NOT_SIMPLE, Bound, read_bounds
from workbench.agents.compiler.names import USUAL_UNITS, Names, Referent, UnreadableError, words_in
from workbench.agents.compiler.wording import INVERTING, MODAL, MUST
from workbench.agents.quantities import find_quantities, fits, literal
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.units import parse_unit

LONGEST_SENTENCE = 600

_MODAL_CLAUSE = re.compile(
    rf"(?P<subject>.+?) (?:{MUST}|should|ought to) ?(?:ideally |preferably |always |at all times )?"
    r"(?P<negation>not |never |at no time )?(?:(?:be )?(?:allowed|permitted) to |to )?(?P<predicate>.+)",
    re.IGNORECASE,
)
_PLAIN_CLAUSE = re.compile(
    r"(?P<subject>.+?)(?: (?:is|are|does)(?P<negation> not)? | (?=(?:exceed|reach|fall|drop|rise)\w*s )| ?(?=[<>≤≥]))"
    r"(?P<predicate>.+)",
    re.IGNORECASE,
)
_TERSE_CLAUSE = re.compile(
    r"(?P<subject>[^:<>≤≥⩽⩾§]+?)(?P<negation>)"
    r"(?:: ?| = (?=§)| ?(?=[<>≤≥⩽⩾])| (?=not to exceed|§\d+$|§\d+ m(?:ax|in)))(?P<predicate>.+)"
)
_STATE = rf"(?:(?:be (?:kept|held|maintained)|be|remain|stay|lie|measure|range) |{MOVING})"
_VERBS = {"weigh": "mass", "cost": "cost", "last": "endurance", "take": "time", "respond": "response time"}
_CHANGES = (
    "rise",
    "drop",
    "difference",
    "change",
    "increase",
    "decrease",
    "variation",
    "spread",
    "swing",
    "error",
    "overshoot",
    "undershoot",
    "tolerance",
    "accuracy",
    "gradient",
    "deviation",
    "drift",
    "ripple",
    "margin",
    "uniformity",
    "stability",
)
_FLOWS = r"draw|consume|dissipate|deliver|provide|supply|produce|generate"
_FLOWING = {"power": "W", "current": "A", "energy": "J", "torque": "N*m", "force": "N", "flow": "L/s"}
_ADJECTIVES = {
    "long": "length", "longer": "length", "shorter": "length", "wide": "width", "wider": "width", "narrower": "width",
    "tall": "height", "taller": "height", "high": "height", "thick": "thickness", "thicker": "thickness",
    "thinner": "thickness", "deep": "depth", "deeper": "depth", "heavier": "mass", "lighter": "mass", "faster": "speed",
    "slower": "speed", "hotter": "temperature", "warmer": "temperature", "colder": "temperature",
    "cooler": "temperature",
}  # fmt: skip
_NOT_IN_A_NAME = re.compile(
    r"\b(?:and|or|nor|but|it|they|this|that|these|those|we|you|which|each|every|any|all|both|either|neither|no|not|"
    r"if|when|while|unless|except|during|after|before|until|at|in|on|for|with|without|under|over|between|from|to|by|"
    r"per|plus|minus|times|twice|half|is|are|was|were|has|had|be|than|only|some|most|few|rarely|seldom|hardly|note|example|today)\b",
    re.IGNORECASE,
)
_EXTREME = re.compile(
    r"(?:(?P<max>max(?:imum|\.)?)|min(?:imum|\.)?) (?:(?:allow(?:ed|able)|permi\w+) )?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Compiled:
    assertion: str
    subject: str
    """The first name that it limits."""
    limits: tuple[tuple[str, Quantity], ...]
    """Each limit on a name that the study does not have yet."""
    doubts: tuple[str, ...]


def compile_by_rule(statement: str, names: Names) -> Compiled:
    """Raises UnreadableError, with the reason, unless every word of the statement is understood."""
    if len(statement) > LONGEST_SENTENCE or "§" in statement:
        raise UnreadableError(NOT_SIMPLE)
    reader = _Reader(names)
    marked, position = "", 0
    for mention in find_quantities(statement):
        if mention.quantity is None:
            raise UnreadableError(mention.fault)
        marked += f"{statement[position : mention.start]}§{len(reader.quantities)}"
        reader.quantities.append(mention.quantity)
        position = mention.end
    marked = (marked + statement[position:]).rstrip(".;, ")
    parts = [reader.sentence(sentence) for sentence in re.split(r"; (?:and )?|\. (?=[A-Z])", marked)]
    if any(" or " in part for part in parts[:-1]):
        reader.doubts.append("Its condition was taken to cover only its own clause, and not those that follow.")
    assertion = " and ".join(f"({part})" if parts[1:] and " or " in part else part for part in parts)
    return Compiled(assertion, reader.subject, tuple(reader.limits), tuple(dict.fromkeys(reader.doubts)))


@dataclass
class _Reader:
    names: Names
    quantities: list[Quantity] = field(default_factory=list)
    limits: list[tuple[str, Quantity]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    subject: str = ""

    def sentence(self, text: str) -> str:
        text = re.sub(
            r"^(?:ideally|preferably),? |,? (?:at all times|at any time|in total)$", "", text, flags=re.IGNORECASE
        )
        text = re.sub(r"^[Kk]eep (.+?) (?=below|under|above|between|within)", r"\1 shall be ", text)
        if chain := re.fullmatch(rf"({MARK}) ?(<=|<|≤) ?([^<≤§]+?) ?(<=|<|≤) ?({MARK})", text):
            text = f"{chain[3]} {'>' if chain[2] == '<' else '>='} {chain[1]} and {chain[4]} {chain[5]}"
        when = r"(?:when|whenever|while|if)"
        found = re.fullmatch(rf"{when} (?P<when>[^,]+), (?:then )?(?P<then>.+)", text, re.IGNORECASE) or re.fullmatch(
            rf"(?P<then>.+?),? {when} (?P<when>.+)", text
        )
        if not found:
            return self._clauses(text)
        demand, condition = self._clauses(found["then"]), _PLAIN_CLAUSE.fullmatch(found["when"])
        known = len(self.limits)
        try:
            test = self._clause(condition) if condition else ""
        except UnreadableError:
            test = ""
        # A new variable in a condition could simply be chosen to make the condition false.
        if not test or len(self.limits) > known:
            raise UnreadableError("Its condition is not a limit on one of the study's names.")
        return f"not ({test}) or ({demand})" if " and " in demand else f"not ({test}) or {demand}"

    def _clauses(self, text: str) -> str:
        """Clauses joined by "and", each with its own "shall"."""
        clauses: list[str] = []
        for part in re.split(r",? and ", text):
            if clauses and not (MODAL.search(part) and MODAL.search(clauses[-1])):
                clauses[-1] += f" and {part}"
            else:
                clauses.append(part)
        assertions, subject = [], ""
        for clause in clauses:
            whole = f"{subject} {clause}" if MODAL.match(clause) else clause
            found = (_MODAL_CLAUSE if MODAL.search(whole) else _TERSE_CLAUSE).fullmatch(whole)
            if not found:
                raise UnreadableError(NOT_SIMPLE)
            subject = found["subject"]
            assertions.append(self._clause(found))
        return " and ".join(assertions)

    def _clause(self, clause: re.Match[str]) -> str:
        subject, negated = _noun_phrase(clause["subject"]), bool(clause["negation"])
        attribute, phrase = self._attribute(clause["predicate"])
        if attribute in _ADJECTIVES.values() and "have" not in clause["predicate"] and self._is_measure(subject):
            attribute = ""
        if attribute and attribute not in ("flowing", *words_in(subject)[-1:]):
            attribute = _noun_phrase(attribute)
            extreme = _EXTREME.match(attribute)
            subject = f"{extreme[0] if extreme else ''}{subject} {attribute[extreme.end() if extreme else 0 :]}"
        extreme = _EXTREME.match(subject)
        if re.fullmatch(MARK, phrase):
            if not extreme or negated:
                raise UnreadableError("It gives a value, but not whether that is a maximum, a minimum or exact.")
            phrase = f"at {'most' if extreme['max'] else 'least'} {phrase}"
            self.doubts.append(f"'{extreme[0].strip()}' was read as a limit, and not as a value to be reached.")
        bounds = read_bounds(phrase, self.quantities, negated=negated)
        if extreme and all(bound.relation[0] == ("<" if extreme["max"] else ">") for bound in bounds):
            own = self.names.known(subject)
            subject = subject if own and own not in self.names.study.parameters else subject[extreme.end() :]
        if self._is_change(subject):
            bounds = [replace(bound, limit=_as_difference(bound.limit)) for bound in bounds]
        limits = [self._limit(bound) for bound in bounds]
        if attribute == "flowing":
            subject += " " + _flowing(limits[0][1])
        referent = self.names.resolve(subject, limits[0][1])
        self._note(referent, bounds)
        if len(bounds) == 2 and (bounds[0].relation[0], bounds[1].relation[0]) == (">", "<"):
            lower = bounds[0].relation.replace(">", "<")
            return f"{limits[0][0]} {lower} {referent.name} {bounds[1].relation} {limits[1][0]}"
        return " and ".join(f"{referent.name} {b.relation} {text}" for b, (text, _) in zip(bounds, limits, strict=True))

    def _attribute(self, predicate: str) -> tuple[str, str]:
        """What of the subject is limited, if not the subject itself, and the limit's phrase."""
        predicate = re.sub(r"\b[A-Z]{2,}\b|^[A-Z](?=[a-z])", lambda word: word[0].lower(), predicate)
        verb, _, rest = predicate.partition(" ")
        if verb in _VERBS:
            return _VERBS[verb], rest.removeprefix("for ")
        if re.fullmatch(_FLOWS, verb) and re.search(rf"{MARK}$", rest):
            return "flowing", rest
        if found := re.fullmatch(
            r"(?:have|achieve|maintain) an? (.+?) (?:of |(?=no |not |between|below|above|under|\w+ than|[<>≤≥]))(.+)",
            predicate,
        ):
            return found[1], found[2]
        if found := re.fullmatch(rf"(?:have|use|contain) (.+ {MARK}) ([a-z]+s)", predicate):
            return found[2], found[1]
        phrase = re.sub(rf"^{_STATE}", "", predicate)
        found = re.fullmatch(
            rf"(.*{MARK}) (?:in (length|width|height|depth|diameter|mass|weight|thickness)|(\w+))", phrase
        )
        if found and (found[2] or found[3] in _ADJECTIVES):
            return found[2] or _ADJECTIVES[found[3]], found[1]
        comparative = re.search(r"(\w+) than §(\d+)", phrase)
        attribute = _ADJECTIVES.get(comparative[1], "") if comparative else ""
        if (
            comparative
            and attribute == "length"
            and not fits(self.quantities[int(comparative[2])].unit, parse_unit("m"))
        ):
            attribute = ""
        return attribute, phrase

    def _is_measure(self, subject: str) -> bool:
        """A distance that is "no longer than" a limit is itself limited; a beam's length is."""
        return bool(self.names.known(subject)) or words_in(subject)[-1] in (*USUAL_UNITS, "speed", "range")

    def _is_change(self, subject: str) -> bool:
        """A rise of 40 °C is 40 K, and not 313.15 K."""
        flavour = self.names.study.unit_of(name).flavour if (name := self.names.known(subject)) else "plain"
        return flavour == "difference" or (flavour != "temperature" and words_in(subject)[-1] in _CHANGES)

    def _limit(self, bound: Bound) -> tuple[str, Unit]:
        if isinstance(bound.limit, Quantity):
            return literal(bound.limit), bound.limit.unit
        if not (name := self.names.known(bound.limit)):
            raise UnreadableError(f"Its limit, '{bound.limit}', is neither a number nor one of the study's names.")
        return name, self.names.study.unit_of(name)

    def _note(self, referent: Referent, bounds: list[Bound]) -> None:
        self.subject = self.subject or referent.name
        if referent.doubt:
            self.doubts.append(referent.doubt)
        for bound in bounds if referent.new else ():
            if not isinstance(bound.limit, Quantity):
                raise UnreadableError(f"The study has no {referent.name} to compare with {bound.limit}.")
            self.limits.append((referent.name, bound.limit))


def _noun_phrase(text: str) -> str:
    """A plain noun phrase with its head last: `the mass of the drone` becomes `drone mass`."""
    phrase = re.sub(r"^(?:the|an?) |['’]s\b", "", text.strip(), flags=re.IGNORECASE)
    if found := re.fullmatch(r"(.+) of (?:the|an?) (.+)", phrase):
        extreme = _EXTREME.match(found[1])
        phrase = f"{extreme[0] if extreme else ''}{found[2]} {found[1][extreme.end() if extreme else 0 :]}"
    plain = re.fullmatch(r"[^\W\d][\w. -]*", phrase) and words_in(phrase)
    if not plain or len(phrase.split()) > 6 or _NOT_IN_A_NAME.search(phrase.replace("-", "_")):
        raise UnreadableError(NOT_SIMPLE)
    if inverting := INVERTING.search(phrase.replace("-", "_")):
        raise UnreadableError(f"'{inverting[0]}' may turn the limit round. Say what must hold.")
    return phrase


def _as_difference(limit: Quantity | str) -> Quantity | str:
    return limit if isinstance(limit, str) else Quantity(limit.number, limit.unit.difference)


def _flowing(unit: Unit) -> str:
    if unit.text in ("Nm", "N m", "N·m", "N*m", "N.m"):
        return "torque"
    for name, usual in _FLOWING.items():
        if fits(unit, parse_unit(usual)):
            return name
    raise UnreadableError(NOT_SIMPLE)
