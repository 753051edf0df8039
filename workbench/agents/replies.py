"""Reading what servers and models really send: a completion's body, and the JSON object in its text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.agents.calls import CallFault, ModelReply, ModelRequest, UnusableReplyError, Usage, estimate_tokens

Answer = Mapping[str, object]
"""A reply's JSON object. Its numbers are `Numeral`s."""

_REASONING = re.compile(r"<(think|thinking|reasoning|thought)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_UNOPENED_REASONING = re.compile(r"\A.*</(?:think|thinking|reasoning|thought)>", re.DOTALL | re.IGNORECASE)
_LONGEST_ANSWER = 100_000
_MOST_BRACES_TRIED = 200


@dataclass(frozen=True, slots=True)
class Numeral:
    """A JSON number as it was written, since a float would round it and `1e999999999` must not be expanded."""

    text: str


def read_completion(body: bytes, request: ModelRequest) -> ModelReply:
    """The visible answer in the body of a 200 response, or the fault that it shows."""
    try:
        completion = json.loads(body)
    except (ValueError, RecursionError):
        kind = "a web page" if body.lstrip().startswith(b"<") else "broken JSON"
        return ModelReply(
            fault=CallFault("malformed", f"The endpoint sent {kind}, not a completion. Check its address.")
        )
    choices = _field(completion, "choices")
    if not isinstance(choices, list) or not choices or not isinstance(_field(choices[0], "message"), dict):
        said = _text(_field(_field(completion, "error"), "message") or _field(completion, "error"))
        cause = f"The endpoint reported an error: {said}" if said else "The endpoint's reply has no choices."
        return ModelReply(usage=_usage(completion) or Usage(), fault=CallFault("malformed", cause))

    message, finish = choices[0]["message"], choices[0].get("finish_reason")
    content = _text(message.get("content"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
    sent = estimate_tokens(*(message.text for message in request.messages))
    usage = _usage(completion) or Usage(sent, estimate_tokens(content, reasoning), estimated=True)
    text = _UNOPENED_REASONING.sub("", _REASONING.sub("", content)).strip()
    if message.get("refusal") or finish == "content_filter":
        return ModelReply(
            "", usage, CallFault("refusal", f"The model refused. {_text(message.get('refusal'))}".strip())
        )
    if finish == "length" or len(text) > _LONGEST_ANSWER:
        return ModelReply("", usage, CallFault("truncated", "The reply was cut off at the limit on its length."))
    if not text:
        # Some servers put the answer among the reasoning. Only its closing object is kept.
        text = next(reversed([source for source, _ in _objects_in(reasoning[-_LONGEST_ANSWER:])]), "")
    return ModelReply(text, usage) if text else ModelReply("", usage, CallFault("empty", "The reply was empty."))


def read_answer(text: str) -> Answer:
    """The one JSON object in a reply, which may stand in a code fence or among prose."""
    found = [answer for _, answer in _objects_in(text)]
    if not found:
        raise UnusableReplyError("The reply holds no valid JSON object.")
    if any(answer != found[0] for answer in found):
        raise UnusableReplyError("The reply holds several different JSON objects. Give one.")
    return found[0]


def words_of(answer: Answer, field: str, *, required: bool = True, longest: int = 2000) -> str:
    """A text field, without control characters. A number is given as it was written."""
    value = answer.get(field)
    text = value.text if isinstance(value, Numeral) else value if isinstance(value, str) else ""
    if required and not text.strip():
        raise UnusableReplyError(f'The reply needs the text field "{field}".')
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text[:longest]).strip()


def entries_of(answer: Answer, field: str) -> list[Answer]:
    entries = answer.get(field) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise UnusableReplyError(f'"{field}" must be a list of objects.')
    return entries


def names_of(answer: Answer, field: str) -> tuple[str, ...]:
    names = answer.get(field) or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise UnusableReplyError(f'"{field}" must be a list of names.')
    return tuple(dict.fromkeys(names))


def _objects_in(text: str) -> Iterator[tuple[str, Answer]]:
    decoder = json.JSONDecoder(
        parse_float=Numeral, parse_int=Numeral, parse_constant=Numeral, object_pairs_hook=_without_contradiction
    )
    position = 0
    for _ in range(_MOST_BRACES_TRIED):
        if (start := text.find("{", position)) < 0:
            return
        try:
            answer, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # An object nested in a broken one is not the answer.
            position = max(error.pos, start + 1)
        except (UnusableReplyError, RecursionError):
            return
        else:
            yield text[start:position], answer


def _without_contradiction(pairs: list[tuple[str, object]]) -> dict[str, object]:
    answer = dict(pairs)
    if any(answer[key] != value for key, value in pairs):
        raise UnusableReplyError("A key has two values.")
    return answer


def _field(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, dict) else None


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(_field(part, "text")) for part in content if _field(part, "type") == "text")
    # JSON can spell half a surrogate pair, which no file or request could hold.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _usage(completion: object) -> Usage | None:
    usage = _field(completion, "usage")
    sent, written = _field(usage, "prompt_tokens"), _field(usage, "completion_tokens")
    if isinstance(sent, int) and isinstance(written, int) and 0 < sent < 10**12 and 0 <= written < 10**12:
        # Some servers count thinking in the total alone.
        total = _field(usage, "total_tokens")
        return Usage(sent, max(written, total - sent) if isinstance(total, int) and total < 10**12 else written)
    return None
