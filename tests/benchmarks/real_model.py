"""A real model through compiling and the three arms of `evaluate`. Give the address and name of a local server."""

import argparse
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.agents.budgets import Budgets, Meter, RunningBudget
from workbench.agents.client import Client
from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_text
from workbench.agents.compiler.drafting import draft_with_model
from workbench.agents.compiler.drafts import AssertionChecker
from workbench.agents.endpoint import Endpoint
from workbench.agents.evaluation.experiment import ARMS, evaluate
from workbench.agents.model import LanguageModel
from workbench.agents.recording import Recorder
from workbench.formulas.floats import arrays
from workbench.locations import BUNDLED_STUDIES
from workbench.study.reader import load

REACTOR = load(Path(__file__).parents[1] / "agents" / "compiler" / "reactor.yaml")
# The reactor has most quantities twice, and a draft that reads the English twin of a Chinese name is refused.
IN_CHINESE = replace(
    REACTOR, variables={n: v for n, v in REACTOR.variables.items() if not n.isascii()}, parameters={}, constraints={}
)
STUDIES = ("l3_degradation_feasible", "l3_degradation", "flow_reactor_feasible")
# Model-written and model-labelled. No rule reads them, and one with no assertion cannot be checked with these names.
SENTENCES = """\
The stirrer must never spin at more than 420 rpm. => stirrer_speed <= 420 [rpm]
The batch must sit on hold for 45 min at the very least. => hold_time >= 45 [min]
Whatever the recipe, 7 bar shall be the ceiling for the pressure. => pressure <= 7 [bar]
The pressure plus 2 bar shall not exceed the relief pressure. => pressure + 2 [bar] <= relief_pressure
The feed rate times the hold time shall not exceed 600 L. => feed_rate * hold_time <= 600 [L]
Do not feed below 40 °C. => not (feed_rate > 0 [L/min]) or reactor_temperature >= 40 [degC]
The reactor temperature shall not exceed 90 °C for more than 5 minutes.
If the reactor temperature exceeds 90 °C, the operator shall sound the alarm.
搅拌转速应以500 rpm为上限。 => 搅拌转速 <= 500 [rpm]
保温时间必须达到40 min方可。 => 保温时间 >= 40 [min]
进料速率与保温时间的乘积不得超过500 L。 => 进料速率 * 保温时间 <= 500 [L]
反应温度超过90℃时，应立即通知值班长。
"""


def same_meaning(first, second):
    """Whether they agree on 5,000 random designs."""
    random = np.random.default_rng(0)
    values = {name: arrays.to_si(float(each.value), each.unit) for name, each in REACTOR.parameters.items()}
    for name, each in REACTOR.variables.items():
        values[name] = arrays.to_si(random.uniform(float(each.low), float(each.high), 5000), each.unit)
    return bool(np.all((arrays.slack(first, values) >= 0) == (arrays.slack(second, values) >= 0)))


def compiling(new_model):
    counts = Counter()
    for line in SENTENCES.splitlines():
        text, _, expected = line.partition(" => ")
        language, study = ("Chinese", IN_CHINESE) if re.search("[一-鿿]", text) else ("English", REACTOR)
        by_rule = compile_specification(from_text(text), study)
        assert not by_rule.items[0].draft, f"A rule now reads this, so replace it: {text}"
        compilation = draft_with_model(by_rule, study, new_model(), only=0)
        assert not compilation.stopped, compilation.stopped
        (item,) = compilation.items
        if item.draft:
            right = expected and same_meaning(item.draft.expression, AssertionChecker(REACTOR).check(expected))
            result = "right draft" if right else "wrong draft"
        else:
            result = "missed" if expected else "rightly kept in words"
        counts[language, result] += 1
        print(f"{result}: {text} => {item.draft.assertion if item.draft else item.reason}", flush=True)
    print(dict(counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--part", choices=("compiling", *ARMS), action="append")
    parser.add_argument("--study", action="append")
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--record", type=Path)
    arguments = parser.parse_args()
    parts = arguments.part or ("compiling", *ARMS)

    def new_model(temperature=0.0):
        endpoint = Endpoint(arguments.url, arguments.model, timeout=900, reply_tokens=96, temperature=temperature)
        meter = Meter(Budgets(running=RunningBudget(steps=4, retries=1, seconds=3600, concurrency=1)))
        return LanguageModel(Client(endpoint), meter, arguments.record and Recorder(arguments.record))

    if "compiling" in parts:
        compiling(new_model)
    for name in arguments.study or STUDIES:
        for arm in (arm for arm in ARMS if arm in parts):
            studies = {name: load(BUNDLED_STUDIES / f"{name}.yaml")}
            evaluation = evaluate(studies, new_model(0.7), arguments.trials, [arm], hint="")
            assert not evaluation.stopped, evaluation.stopped
            (cell,) = evaluation.cells
            print(cell.figures, {kind: count for kind, count in cell.failures.items() if count}, flush=True)


if __name__ == "__main__":
    main()
