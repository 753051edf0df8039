"""Reading why a server refused a call: whether to wait, to ask differently, to skip this request or to stop."""

from __future__ import annotations

import contextlib
import math
import re
import time
from collections.abc import Callable, Collection, Mapping
from email.utils import parsedate_to_datetime

from workbench.agents.calls import CallFault

_FILTERED = re.compile(
    r"content[_ ](filter|management|policy)|ResponsibleAIPolicy|data_?inspection_?failed|inappropriate content", re.I
)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|(prompt|input) is too long|range of input length", re.I)
_NO_CREDIT = re.compile(r"insufficient[_ ](quota|balance)|credit balance|arrearage", re.I)
_OF_THE_SETTINGS = re.compile(
    r"api[-_ ]?(key|version)|enable_thinking|(invalid|unknown) model|model[_ ]not[_ ]found|model.*does not exist", re.I
)


def complaint_in(body: object) -> str:
    if isinstance(body, dict):
        return str(body.get("message") or body.get("detail") or body)
    return "" if body is None or str(body).lstrip().startswith("<") else str(body)


def may_be_about_options(status: int, body: object, extra_fields: Collection[str]) -> bool:
    """Servers seldom name the option that they dislike, so a 400 is put down to one unless it gives another cause."""
    said = _said(body)
    if _FILTERED.search(said) or _TOO_LONG.search(said):
        return False
    if "response_format" in said:
        return True
    named = any(re.search(rf"\b{re.escape(field)}\b", said) for field in extra_fields)
    return status in (400, 422) and not (named or _OF_THE_SETTINGS.search(said) or _NO_CREDIT.search(said))


def fault_of(status: int, body: object, headers: Mapping[str, str]) -> CallFault:
    said, detail = _said(body), f"(HTTP {status}). {complaint_in(body)}".strip()
    detail += "." * detail[-1].isalnum()
    if status == 402 or _NO_CREDIT.search(said):
        return CallFault("denied", f"The account has no credit left {detail}")
    if status == 429:
        return CallFault("busy", f"The endpoint is limiting the rate of calls {detail}", _retry_after(headers))
    if status in (503, 529):
        return CallFault("busy", f"The endpoint is busy, or still loading its model {detail}", _retry_after(headers))
    if _FILTERED.search(said):
        return CallFault("rejected", f"The endpoint's content filter stopped this request {detail}")
    if status == 413 or _TOO_LONG.search(said):
        return CallFault("rejected", f"This request and the longest reply do not fit the model's context {detail}")
    if status >= 500 or status == 408:
        return CallFault("server", f"The endpoint had an error {detail}", _retry_after(headers))
    if status in (401, 403):
        return CallFault("denied", f"The endpoint wants a key, or refused the one given {detail}")
    if status == 404:
        return CallFault("denied", f"The endpoint has no such address or model; most addresses end in /v1 {detail}")
    if status < 400:
        return CallFault("denied", f"The endpoint redirects elsewhere, and redirects are not followed {detail}")
    if "enable_thinking" in said:
        return CallFault("denied", f'The model may need {{"enable_thinking": false}} among its extra fields {detail}')
    return CallFault("denied", f"The endpoint rejected the request {detail}")


def _said(body: object) -> str:
    codes = [str(body.get(key) or "") for key in ("code", "type", "param")] if isinstance(body, dict) else []
    return " ".join([*codes, complaint_in(body)[:2000]])


def _retry_after(headers: Mapping[str, str]) -> float | None:
    readings: tuple[Callable[[], float], ...] = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    )
    for read in readings:
        with contextlib.suppress(KeyError, ValueError, OverflowError):
            if math.isfinite(seconds := read()):
                return max(seconds, 0.0)
    return None
