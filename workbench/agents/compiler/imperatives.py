"""Orders and prohibitions, put as "X shall ...". Quantities have been replaced by marks such as `§0`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from workbench.agents.compiler.limits import MARK, NOT_SIMPLE
from workbench.agents.compiler.names import UnreadableError, measure_of
from workbench.agents.compiler.wording import MODAL, ORDERS
from workbench.formulas.quantity import Quantity

ONE_STEP = "It may be meant for one step, and the draft holds at all times."
_NEVER = r"(?:do not(?: ever)?|don['’]t|never)"
_LIMIT = (
    r"(?:(?:at or |strictly )?(?:below|under|above|over)|between|within|in the range|at (?:least|most)|no|not"
    rf"|(?:more|less|\w+er) than|an? (?:max|min)imum of|{MARK}|[<>≤≥])(?![a-z])"
)
_BEYOND = r"(?:above|below|over|under|beyond|in excess of|exceeding|(?:\w+er|more|less) than)"
_MOVES = r"(?:exceed|rise|fall|drop|go|get|be|reach|climb|build|differ|deviate)\b"
_REQUIRED = r"(?:is required|(?:shall|must) be (?:maintained|used|kept|observed))"
_ACTIONS = {
    r"heat(?:ed)?|warm(?:ed)?|cool(?:ed)?|chill(?:ed)?": {"temperature": "{} temperature"},
    r"pressuri[sz]ed?": {"pressure": "{} pressure"},
    r"stir(?:red)?|agitated?": {"speed": "stirrer speed", "time": "stirring time"},
    r"feed|fed|dosed?|add(?:ed)?|charged?": {"flow rate": "feed rate"},
    r"hold|held": {"time": "hold time"},
    r"run|operated?": {measure: f"{{}} {measure}" for measure in ("speed", "pressure", "temperature")},
}
"""For each verb, the measures that it sets, and what each is called, given the verb's object."""
_ACTION = "|".join(_ACTIONS)
_REWORDINGS: tuple[tuple[str, Callable[[re.Match[str]], str]], ...] = (
    (r"(?:under no circumstances|at no (?:time|point)|in no (?:case|event)|on no account),? "
     rf"(?:shall|must|may|(should)) (.+?) ({_MOVES}.*)", lambda m: f"{m[2]} {m[1] or 'shall'} not {m[3]}"),
    (rf"{_NEVER} (?:let|allow|permit) (.+?) (?:to )?({_MOVES}.*)", lambda m: f"{m[1]} shall not {m[2]}"),
    (rf"{_NEVER} exceed (?:an? |the )?(?:max(?:imum)? )?(.+?) of ({MARK})",
     lambda m: f"{m[1]} shall not exceed {m[2]}"),
    (rf"(?:an?|the) (?:max(?:imum)? )?(.+?) of ({MARK}) (shall|must|should) (?:not|never) be exceeded",
     lambda m: f"{m[1]} {m[3]} not exceed {m[2]}"),
    (r"(.+?) and (.+?) (shall|must|should) not differ by (.+)",
     lambda m: f"{m[1]} {m[3]} not differ from {m[2]} by {m[4]}"),
    (rf"(?:keep|maintain) a difference of (.+{MARK}) (between .+)", lambda m: f"the difference {m[2]} shall be {m[1]}"),
    (rf"{_NEVER} (?:raise|increase|lower|reduce|set|use|take) (.+?) (?:to )?"
     rf"((?:above|below|beyond|(?:high|low)er than) {MARK})",
     lambda m: f"{m[1]} shall not be {m[2]}"),
    (r"(?:prevent|keep) (.+?) from (?:exceeding|(?:rising|falling|dropping|going) (above|below)) (.+)",
     lambda m: f"{m[1]} shall not be {m[2] or 'above'} {m[3]}"),
    (rf"avoid (.+?) ({_BEYOND} {MARK})", lambda m: f"{m[1]} shall not be {m[2]}"),
    (rf"(.+?) ({_BEYOND} {MARK}) (?:(?:is|are) (?:not (?:permitted|allowed)|prohibited|forbidden)"
     r"|(?:must|shall) be avoided)",
     lambda m: f"{m[1]} shall not be {m[2]}"),
    (r"(?:ensure|make sure|verify|confirm|check)(?: that)? (.+?) (?:does not|do not|(?<! is )never) (\w+?)s? (.+)",
     lambda m: f"{m[1]} shall not {m[2].replace('goe', 'go').replace('reache', 'reach')} {m[3]}"),
    (r"(?:ensure|make sure|verify|confirm|check)(?: that)? (.+?) (?:is|are|stays?|remains?) (?:always |kept )?(.+)",
     lambda m: f"{m[1]} shall be {m[2]}"),
    (rf"(?:maintain|keep|use|ensure) an? (max|min)imum (.+?) of ({MARK})", lambda m: f"{m[2]} shall be {m[3]} {m[1]}"),
    (rf"an? (max|min)imum (.+?) of ({MARK}) {_REQUIRED}", lambda m: f"{m[2]} shall be {m[3]} {m[1]}"),
    (rf"(?:maintain|keep|use|ensure|allow) an? (.+?) of ({_LIMIT}.*)", lambda m: f"{m[1]} shall be {m[2]}"),
    (rf"an? (.+?) of ({_LIMIT}.*) {_REQUIRED}",
     lambda m: f"{m[1]} shall be {m[2]}"),
    (rf"(?:limit|restrict|cap) (.+?) (?:to|at) ({MARK})", lambda m: f"{m[1]} shall be at most {m[2]}"),
    (rf"(?:limit|restrict|set|adjust) (.+?) to ({_LIMIT}.*)", lambda m: f"{m[1]} shall be {m[2]}"),
    (rf"(?:keep|maintain|hold|control|regulate) (?!for |at )(.+?) (?:at |to )??({_LIMIT}.*)",
     lambda m: f"{m[1]} shall be {m[2]}"),
    (rf"(.*\bmax(?:imum)? .+|.*\bmin(?:imum)? .+) is ({MARK})", lambda m: f"{m[1]}: {m[2]}"),
)  # fmt: skip
_PERSON = r"(?:(?:the )?(?:operator|user|technician)s?|personnel|you) (?:shall|must)"
_OPENINGS = (
    (rf"{_PERSON} (?:not|never) |it is (?:forbidden|prohibited|not (?:allowed|permitted)) to |take care not to ",
     "never "),
    (rf"{_PERSON} (?=(?:{ORDERS}) )", ""),
    (r"it is (?:essential|mandatory|required) that |(?:take care|care (?:shall|must) be taken) (?:to ensure )?that ",
     "ensure "),
)  # fmt: skip
_NAMED_BY_A_VERB = re.compile(r"\w+ (?:rate|time|speed|temperature|pressure)s?\b", re.IGNORECASE)
_ACTS = (
    re.compile(
        rf"(?P<never>{_NEVER} )?(?P<verb>{_ACTION})(?P<object> at temperature|(?: (?!for |at |to )[a-z]+){{0,4}}?)"
        rf"(?: (?P<link>for|at|to)(?: an? (?:rate|speed|temperature|pressure)(?: of)?)?)?? (?P<limit>{_LIMIT}.*)",
        re.IGNORECASE,
    ),
    re.compile(
        rf"(?P<object>.+?) (?P<modal>shall|must|should) (?P<never>not |never )?be (?P<verb>{_ACTION})"
        rf"(?: (?P<link>for|at|to)(?: an? (?:rate|speed|temperature|pressure)(?: of)?)?)?? (?P<limit>{_LIMIT}.*)",
        re.IGNORECASE,
    ),
)


def as_demands(text: str, quantities: Sequence[Quantity], doubts: list[str]) -> str:
    """The text with each order in it reworded. What was guessed on the way is added to `doubts`."""
    for opening, order in _OPENINGS:
        text = re.sub(f"^(?:{opening})", order, text, flags=re.IGNORECASE)
    orders = re.split(rf",? (?:and|but) (?=(?:{ORDERS}) )", text)
    for earlier, later in pairwise(orders):
        if re.match(_NEVER, earlier, re.IGNORECASE) and not re.match(rf"{_NEVER}|keep|maintain|ensure|always", later):
            raise UnreadableError("It is not clear how far its prohibition reaches.")
    text = " and ".join(_as_demand(order, quantities, doubts) for order in orders)
    if re.search(r"\b(?:not|never)\b", text) or not MODAL.search(text):
        return text
    # In "keep A below 5 and B above 2" the second limit shares the verb.
    return re.sub(
        rf"({MARK},? and (?!{_LIMIT})(?:(?!shall|must|should|at )\w+ ){{1,4}}?)(?={_LIMIT})", r"\1shall be ", text
    )


def _as_demand(order: str, quantities: Sequence[Quantity], doubts: list[str]) -> str:
    order = re.sub(r"^always ", "", order, flags=re.IGNORECASE)
    marks = [quantities[int(each[1:])] for each in re.findall(MARK, order)]
    measure = measure_of(marks[-1].unit) if marks else ""
    stated = MODAL.search(order) or re.search(r" (?:is|are) |: ", order)
    for pattern in _ACTS[bool(stated or _NAMED_BY_A_VERB.match(order)) :]:
        if (act := pattern.fullmatch(order)) and (demand := _action(act, measure, doubts)):
            return demand
    bare = re.fullmatch(rf"{_NEVER} exceed ({MARK})(?: (?:in|on|at|for) (the \w+))?", order, re.IGNORECASE)
    if bare and measure:
        doubts.append(f"It does not say what is limited. From its unit, that was taken to be a {measure}.")
        return f"{bare[2] or 'the'} {measure} shall not exceed {bare[1]}"
    if (
        stated
        and re.match(r"(?:control|limit|cap|set|hold|check|lower|use) ", order, re.IGNORECASE)
        and MODAL.search(order)
    ):
        return order
    if re.match(r"(?:hold|control|limit) \w+:", order, re.IGNORECASE):
        return order
    if re.match(r"(?:check|verify|confirm) ", order, re.IGNORECASE):
        doubts.append(ONE_STEP)
    if step := re.fullmatch(rf"(?:reduce|lower|raise|increase|bring) (.+?) to ({_LIMIT}.*)", order, re.IGNORECASE):
        doubts.append(ONE_STEP)
        return f"{step[1]} shall be {step[2]}"
    for words, reword in _REWORDINGS:
        if found := re.fullmatch(words, order, re.IGNORECASE):
            return reword(found)
    return order


def _action(act: re.Match[str], measure: str, doubts: list[str]) -> str:
    """An order such as "never heat the jacket above 120 °C", reworded. Nothing, if its verb sets no such measure."""
    verb, limit, link = act["verb"].lower(), act["limit"], act["link"]
    subjects = next(subjects for verbs, subjects in _ACTIONS.items() if re.fullmatch(verbs, verb))
    if measure not in subjects or (measure == "time" and link != "for" and " than " not in limit):
        return ""
    amount = not link and re.fullmatch(rf"(?:no |not )?(?:(?:more|less) than|at least|at most) {MARK}", limit)
    if amount and measure in ("temperature", "pressure"):
        raise UnreadableError("It may limit a change, or a level.")
    if act["never"] and re.match(
        r"(?:heat|warm|press)\w* (?:below|under)|(?:cool|chill)\w* (?:above|over)", f"{verb} {limit}"
    ):
        raise UnreadableError("It may say when not to act, and set no limit.")
    thing = re.sub(rf" {measure}$", "", act["object"].strip())
    if not act["never"] and re.match(r"heat|warm|cool|chill|press", verb):
        doubts.append(ONE_STEP)
    if "{}" not in subjects[measure] and not re.fullmatch(
        r"(?i)|at temperature|the (?:batch|mixture|contents|reactor)", thing
    ):
        if re.search(r"\b(?:and|or|if|when|after|before|until|with|without|in|only)\b", thing):
            raise UnreadableError(NOT_SIMPLE)
        doubts.append(f"It is about '{thing}', which the draft does not name.")
    modal = act.groupdict().get("modal", "shall")
    return f"{subjects[measure].format(thing).strip()} {modal} {'not ' * bool(act['never'])}be {limit}"
