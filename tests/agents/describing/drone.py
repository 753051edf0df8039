"""The drone request, and a scripted model that answers each step by what it is about."""

import json

from workbench.agents.budgets import Budgets, Meter
from workbench.agents.calls import CallFault, ModelReply
from workbench.agents.compiler.documents import from_text
from workbench.agents.describing.draft import begin
from workbench.agents.describing.drafting import draft_problem
from workbench.agents.model import LanguageModel

DRONE = (
    "A drone must fly 25 km with a 2 kg parcel and weigh under 9 kg. Cells give 220 Wh/kg, it uses 9 Wh per km for "
    "each 5 kg, and the pack must cost under 400 EUR at 0.6 EUR per Wh."
)


def named(name, role="given"):
    return {"name": name, "role": role}


def formula(text, kind="constraint", **new):
    declared = [{"name": name, "unit": unit, "kind": role} for name, (unit, role) in new.items()]
    return {"kind": kind, "formula": text, "new": declared}


def variables(**units):
    return {"variables": [{"name": name, "unit": unit} for name, unit in units.items()]}


def estimate(low, typical, high):
    return {"low": low, "typical": typical, "high": high}


ANSWERS = {
    "25 km": named("flight_range", "at least"),
    "2 kg": named("parcel_mass"),
    "9 kg": named("total_mass", "at most"),
    "220 Wh/kg": named("cell_energy"),
    "9 Wh per km": named("consumption"),
    "5 kg": named("reference_mass"),
    "400 EUR": named("pack_cost", "at most"),
    "0.6 EUR per Wh": named("cell_price"),
    "variables": variables(pack_energy="Wh"),
    "flight_range": formula("pack_energy / (consumption * total_mass / reference_mass)"),
    "total_mass": formula("frame_mass + parcel_mass + pack_energy / cell_energy", frame_mass=("kg", "fact")),
    "pack_cost": formula("cell_price * pack_energy"),
    "pack_energy": estimate(50, 400, 1000),
    "frame_mass": estimate(1, 3, 5),
}


class Script:
    """A list gives a subject's answers in turn, and its last one from then on."""

    model, reply_tokens = "scripted", 100

    def __init__(self, answers):
        self.answers = {key: list(each) if isinstance(each, list) else [each] for key, each in answers.items()}
        self.sent = []

    def answer(self, texts):
        facts = json.loads(next(text for text in reversed(texts[: -2 if texts[-1][0] != "{" else None])))
        subject = next(
            (facts[key] for key in ("number", "find", "estimate", "requirement") if key in facts), "variables"
        )
        self.sent.append((subject, texts[-1]))
        answers = self.answers.get(subject, [formula("", "words")])
        return answers.pop(0) if answers[1:] else answers[0]

    def __call__(self, received):
        """As an entry of the loopback server's script."""
        return self.answer([message["content"] for message in received.body["messages"]])

    def send(self, request, cancelled, seconds):
        answer = self.answer([message.text for message in request.messages])
        return ModelReply(fault=answer) if isinstance(answer, CallFault) else ModelReply(json.dumps(answer))

    def price(self, usage):
        return 0.0

    def told(self, subject):
        """What was sent back about a subject."""
        return [text for about, text in self.sent if about == subject and text[0] != "{"]


def drafted(changes=None, request=DRONE, documents=(), budgets=None):
    script = Script({**ANSWERS, **(changes or {})})
    draft = begin([from_text(request, "request"), *documents])
    return draft_problem(draft, LanguageModel(script, Meter(budgets or Budgets()))), script
