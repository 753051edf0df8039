"""Compiling a sentence by rule, with no model: who is limited, by what, and under which condition."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from workbench.agents.compiler.chinese import in_english
from workbench.agents.compiler.imperatives import ONE_STEP, as_demands
from workbench.agents.compiler.limits import MARK, MOVING, NOT_SIMPLE, PLUS_MINUS, StatedBound, read_bounds
from workbench.agents.compiler.names import USUAL_UNITS, NameResolver, Referent, UnreadableError, words_in
from workbench.agents.compiler.wording import INVERTING, MODAL, MUST
from workbench.agents.quantities import HAN, find_quantities, fits, literal
from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.units import parse_unit

LONGEST_SENTENCE = 600

_MODAL_CLAUSE = re.compile(
    rf"(?P<subject>.+?) (?:{MUST}|should|ought to) ?"
    r"(?:ideally |preferably |always |at all times |also )?"
    r"(?P<negation>not |never |at no time |under no circumstances )?"
    r"(?:(?:be )?(?:allowed|permitted) to |to )?(?P<predicate>.+)",
    re.IGNORECASE,
)
_PLAIN_CLAUSE = re.compile(
    r"(?P<subject>.+?)(?: (?:is|are|does)(?P<negation> not)? "
    r"| (?=(?:exceed|reach|fall|drop|rise|go|climb)\w*s )| ?(?=[<>≤≥]))"
    r"(?P<predicate>.+)",
    re.IGNORECASE,
)
_TERSE_CLAUSE = re.compile(
    r"(?P<subject>[^:<>≤≥⩽⩾§]+?)(?P<negation>)"
    r"(?:: ?| = (?=§)| ?(?=[<>≤≥⩽⩾])| (?=not to exceed|§\d+$|§\d+ m(?:ax|in)))(?P<predicate>.+)"
)
_STATE = rf"(?:(?:be (?:kept|held|maintained|controlled|set)|be|remain|stay|lie|measure|range) |{MOVING})"
_VERBS = {"weigh": "mass", "cost": "cost", "last": "endurance", "take": "time", "respond": "response time"}
CHANGES = (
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
    "approach",
    "superheat",
    "subcooling",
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
    r"per|plus|minus|times|twice|half|is|are|was|were|has|had|be|than|only|some|most|few|rarely|seldom|hardly|note|example|today|whether)\b",
    re.IGNORECASE,
)
_DIFFERENCE = re.compile(r"(?:the )?(?:\w+ )?difference between (.+) and (.+)", re.IGNORECASE)
_PLACES = re.compile(r"reactor|vessel|jacket|tank|headspace|exhaust|stack|pipe|line|chamber|enclosure")
_FINER_IS_BETTER = re.compile(r"(?:accuracy|precision|resolution|repeatability|精度)$", re.IGNORECASE)
_EXTREME = re.compile(
    r"(?:(?P<max>max(?:imum|\.)?)|min(?:imum|\.)?) (?:(?:allow(?:ed|able)|permi\w+) )?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class CompiledSentence:
    assertion: str
    subject: str
    """The first name that it limits."""
    limits: tuple[tuple[str, Quantity], ...]
    """Each limit on a name that the study does not have yet."""
    doubts: tuple[str, ...]


def compile_by_rule(statement: str, names: NameResolver) -> CompiledSentence:
    """Raises UnreadableError, with the reason, unless every word of the statement is understood."""
    if len(statement) > LONGEST_SENTENCE or "§" in statement:
        raise UnreadableError(NOT_SIMPLE)
    reader = _Reader(names)
    marked, position = "", 0
    statement = re.sub(r"\(([-\d. ]+[±~][\d. ]+)\)", r"\1", statement)
    if "温度" in statement:
        statement = re.sub(r"(?<=\d) ?度", "℃", statement)
    for mention in find_quantities(statement):
        if mention.quantity is None:
            raise UnreadableError(mention.fault)
        marked += f"{statement[position : mention.start]}§{len(reader.quantities)}"
        reader.quantities.append(mention.quantity)
        position = mention.end
    marked = (marked + statement[position:]).rstrip(".;, ")
    if re.search(f"[{HAN}]", marked) and not re.search(r"[a-z]{3} |^[^§]*[<>≤≥]", marked):
        sentences = [in_english(sentence, names) for sentence in re.split("[;。]", marked)]
    else:
        sentences = re.split(r"; (?:and )?|\. (?=[A-Z])", marked)
    if re.search("(?:升|降|加热)至", marked) and not re.search("不|禁|勿", marked):
        reader.doubts.append(ONE_STEP)
    parts = [reader.sentence(sentence) for sentence in sentences]
    if any(" or " in part for part in parts[:-1]):
        reader.doubts.append("Its condition was taken to cover only its own clause, and not those that follow.")
    assertion = " and ".join(f"({part})" if parts[1:] and " or " in part else part for part in parts)
    return CompiledSentence(assertion, reader.subject, tuple(reader.limits), tuple(dict.fromkeys(reader.doubts)))


@dataclass
class _Reader:
    names: NameResolver
    quantities: list[Quantity] = field(default_factory=list)
    limits: list[tuple[str, Quantity]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    subject: str = ""

    def sentence(self, text: str) -> str:
        text = re.sub(
            r"^(?:ideally|preferably),? |,? (?:at all times|at any time|in total)$", "", text, flags=re.IGNORECASE
        )
        if chain := re.fullmatch(rf"({MARK}) ?(<=|<|≤) ?([^<≤§]+?) ?(<=|<|≤) ?({MARK})", text):
            text = f"{chain[3]} {'>' if chain[2] == '<' else '>='} {chain[1]} and {chain[4]} {chain[5]}"
        text = re.sub(rf"^(?:At|For) ([a-z ]+?) ((?:above|below) {MARK}), ", r"If \1 is \2, ", text)
        when = r"(?P<link>when|whenever|where|while|if|unless|as long as)"
        text = re.sub(rf"^({when} [^,§]+{MARK}) (?=the |then |keep |do not )", r"\1, ", text, flags=re.IGNORECASE)
        found = re.fullmatch(rf"{when} (?P<when>[^,]+), (?:then )?(?P<then>.+)", text, re.IGNORECASE) or re.fullmatch(
            rf"(?P<then>.+?),? {when} (?P<when>.+)", text
        )
        if not found:
            return self._clauses(text)
        demand, known = self._clauses(found["then"]), len(self.limits)
        if " and " in demand and found.start("then") == 0:
            self.doubts.append("Its condition was taken to cover every limit before it.")
        try:
            test = self._condition(found["when"])
        except UnreadableError:
            test = ""
        # A new variable in a condition could simply be chosen to make the condition false.
        if not test or len(self.limits) > known:
            raise UnreadableError("Its condition is not a limit on one of the study's names.")
        excuse = test if found["link"].lower() == "unless" else f"not ({test})"
        return f"{excuse} or ({demand})" if " and " in demand else f"{excuse} or {demand}"

    def _condition(self, text: str) -> str:
        parts = re.split(r" (and|or) (?=(?:\w+ ){1,4}(?:is|are|exceeds|falls|drops|rises) )", text)
        clauses = [clause for part in parts[::2] if (clause := _PLAIN_CLAUSE.fullmatch(part))]
        if len(clauses) < len(parts[::2]) or len(set(parts[1::2])) > 1:
            return ""
        return f" {parts[1] if parts[1:] else ''} ".join(self._clause(clause) for clause in clauses)

    def _clauses(self, text: str) -> str:
        """Clauses joined by "and", each with its own "shall"."""
        clauses: list[str] = []
        for part in re.split(r",? and ", as_demands(text, self.quantities, self.doubts)):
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
        negated = bool(clause["negation"])
        if pair := _DIFFERENCE.fullmatch(clause["subject"]):
            bounds = read_bounds(self._attribute(clause["predicate"])[1], self.quantities, negated=negated)
            return " and ".join(self._relative(pair[1], replace(bound, apart_from=pair[2])) for bound in bounds)
        subject = _noun_phrase(clause["subject"])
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
        if (
            attribute == "flowing"
            and re.match("up to|a max", phrase)
            and not re.match("draw|cons|diss", clause["predicate"])
        ):
            raise UnreadableError("'Up to' may be a ceiling, or what it must be able to give.")
        is_error = _FINER_IS_BETTER.search(subject) and any(each.unit.dimension for each in self.quantities)
        if is_error and not re.fullmatch(rf"within ±{MARK}", phrase):
            bounds = self._fineness(phrase, negated=negated)
        else:
            bounds = read_bounds(phrase, self.quantities, negated=negated)
        if bounds[0].apart_from or bounds[0].shift or bounds[0].factor != 1:
            return self._relative(f"{subject} {attribute}" if attribute == "flowing" else subject, bounds[0])
        if extreme and all(bound.relation[0] == ("<" if extreme["max"] else ">") for bound in bounds):
            own = self.names.known(subject)
            subject = subject if own and own not in self.names.study.parameters else subject[extreme.end() :]
        if self._is_change(subject):
            bounds = [replace(bound, limit=_as_difference(bound.limit)) for bound in bounds]
        elif re.fullmatch(rf"within {PLUS_MINUS}{MARK}", phrase) and not is_error:
            self.doubts.append("It gives a tolerance and no value, so it was centred on zero.")
        limits = [self._limit(bound) for bound in bounds]
        if attribute == "flowing":
            subject += " " + _flowing(limits[0][1])
        referent = self.names.resolve(subject, limits[0][1])
        self._note(referent, bounds)
        if len(bounds) == 2 and (bounds[0].relation[0], bounds[1].relation[0]) == (">", "<"):
            lower = bounds[0].relation.replace(">", "<")
            return f"{limits[0][0]} {lower} {referent.name} {bounds[1].relation} {limits[1][0]}"
        return " and ".join(f"{referent.name} {b.relation} {text}" for b, (text, _) in zip(bounds, limits, strict=True))

    def _fineness(self, phrase: str, *, negated: bool) -> list[StatedBound]:
        """An accuracy of "at least 0.1 mm" usually means an error of at most that."""
        plain = re.sub(rf"^(?:within |±)+ ?(?={MARK}$)", "at most ", re.sub(rf"^±({MARK} or better)", r"\1", phrase))
        bounds = read_bounds(plain.replace("better", "less").replace("worse", "more"), self.quantities, negated=negated)
        if bounds[-1].relation[0] == ">" or re.search("higher|lower", phrase):
            raise UnreadableError("A higher accuracy is a smaller number, so this reads two ways.")
        if plain != phrase or re.search("better|worse", phrase):
            self.doubts.append("It was taken as the size of an error, of which less is better.")
        return bounds

    def _relative(self, subject: str, bound: StatedBound) -> str:
        """A limit between two of the study's names."""
        amount = bound.limit if bound.apart_from else bound.shift
        other = bound.apart_from or bound.limit
        if isinstance(amount, str) or not isinstance(other, str):
            raise UnreadableError(NOT_SIMPLE)
        share = amount.number * amount.unit.factor if amount and amount.unit.flavour == "percent" else None
        named = self.names.known(other) or self.names.known(subject)
        unit = self.names.study.unit_of(named) if named else amount.unit if amount else ONE
        lacking = UnreadableError(f"The study does not have both '{subject}' and '{other}'.")
        try:
            first, second = (self.names.resolve(_noun_phrase(phrase), unit) for phrase in (subject, other))
        except UnreadableError as error:
            raise (error if named else lacking) from None
        if first.new or second.new or first.name == second.name:
            raise lacking
        self._note(first, [])
        if not self.names.measured(_noun_phrase(other), unit):
            self.doubts.append(f"'{other}' was read as {second.name}.")
        unit = self.names.study.unit_of(second.name)
        if (unit.offset and (share is not None or bound.factor != 1)) or (share and unit.flavour == "percent"):
            raise UnreadableError(f"A share of a value in {unit.text} reads two ways. Give the difference.")
        if amount is None:
            limit = f"{decimal_text(bound.factor)} * {second.name}"
        elif share is not None:
            base = f"abs({second.name})" if bound.apart_from else second.name
            limit = f"{decimal_text(share if bound.apart_from else 1 + share)} * {base}"
        else:
            limit = literal(Quantity(abs(amount.number), amount.unit.difference))
            limit = limit if bound.apart_from else f"{second.name} {'-' if amount.number < 0 else '+'} {limit}"
        return f"{f'abs({first.name} - {second.name})' if bound.apart_from else first.name} {bound.relation} {limit}"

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
        changes = words_in(subject)[-1] in CHANGES or subject.endswith(("温升", "温降", "差", "过热度", "过冷度"))
        return flavour == "difference" or (flavour != "temperature" and changes)

    def _limit(self, bound: StatedBound) -> tuple[str, Unit]:
        if isinstance(bound.limit, Quantity):
            return literal(bound.limit), bound.limit.unit
        if not (name := self.names.known(bound.limit)):
            raise UnreadableError(f"Its limit, '{bound.limit}', is neither a number nor one of the study's names.")
        return name, self.names.study.unit_of(name)

    def _note(self, referent: Referent, bounds: list[StatedBound]) -> None:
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
    phrase = re.sub(r"^(concentration|level|content) of (\w+)$", r"\2 \1", phrase)
    if found := re.fullmatch(r"(.+) (?:of|in(?= the )) (?:the|an?) (.+)", phrase):
        if " in the " in phrase and not _PLACES.fullmatch(found[2]):
            raise UnreadableError(NOT_SIMPLE)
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
