"""Requests, made from a role's instructions in `resources/prompts/` and facts given as JSON.

Users' text is only ever a JSON string among the facts, so it cannot pose as an instruction of ours. A model may
obey it all the same, which is why no reply is trusted.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache

from workbench.agents.calls import Message, ModelRequest, Role
from workbench.locations import RESOURCES

Schema = Mapping[str, object]
TEXT: Schema = {"type": "string"}


@cache
def instructions(prompt: str) -> str:
    return (RESOURCES / "prompts" / f"{prompt}.txt").read_text(encoding="utf-8").strip()


def prompt_hash(prompt: str) -> str:
    return hashlib.sha256(instructions(prompt).encode()).hexdigest()


def facts_message(facts: Mapping[str, object]) -> Message:
    """Empty facts are left out."""
    return Message("user", json.dumps({key: value for key, value in facts.items() if value}, ensure_ascii=False))


def request_for(role: Role, facts: Mapping[str, object], schema: Schema, subject: str = "") -> ModelRequest:
    """The schema is also put in words, since some servers ignore `response_format`."""
    schema_text = json.dumps(schema, ensure_ascii=False)
    system = f"{instructions(role)}\n\nAnswer with one JSON object that follows this schema:\n{schema_text}"
    return ModelRequest(
        role, prompt_hash(role), (Message("system", system), facts_message(facts)), schema_text, subject
    )


def object_schema(properties: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_schema(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def choice_schema(choices: Iterable[str]) -> Schema:
    listed = list(choices)
    return {"type": "string", "enum": listed} if listed else TEXT
