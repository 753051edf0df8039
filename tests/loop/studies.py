"""Studies and scripted proposers for the tests of the loop, the workspace and the command line."""

import shutil
from fractions import Fraction
from pathlib import Path

from workbench.loop.graph import build_graph
from workbench.loop.proposers import Budget
from workbench.loop.runner import steps
from workbench.loop.schedule import begin
from workbench.loop.search import DesignSearch
from workbench.loop.situation import Situation
from workbench.loop.state import DesignProposal, apply
from workbench.study.reader import load, read_text

CASES = Path(__file__).parents[1] / "cases" / "studies"
DRIVING = CASES / "l3_degradation.yaml"
REACTOR = CASES / "flow_reactor.yaml"

STAGED = """\
format: 1
title: Three stages
request: The secret request.
parameters:
  budget: {value: 12, negotiable: [1, 40], owner: Finance}
  floor_c: 6
variables:
  a: {range: [0, 10], start: 1}
  b: {range: [0, 10], start: 9}
  c: {range: [0, 20], start: 1}
derived:
  twice_a: 2 * a
  hidden_total: b + c
constraints:
  a_large: twice_a >= 4
  b_large: b >= twice_a
  c_large: c >= floor_c
  within_budget: {assert: hidden_total <= budget, text: The confidential budget holds.}
tasks:
  first: {variables: [a], outputs: [twice_a], constraints: [a_large]}
  second: {variables: [b], constraints: [b_large]}
  third: {variables: [c], outputs: [hidden_total], constraints: [c_large, within_budget]}
"""


def driving(deceleration="2 m/s^2"):
    return load(DRIVING, {"max_deceleration": deceleration})


def staged(*edits):
    text = STAGED
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return read_text(text)


def copy_of(study, folder):
    return Path(shutil.copy(study, folder))


def states(study, steps):
    """The state before the first step, and after each."""
    found = [begin(study, build_graph(study))]
    for step in steps:
        found.append(apply(found[-1], step))
    return found


def sentences(steps):
    return [event.sentence for step in steps for event in step.events]


class Scripted:
    """Gives each reply in turn, over and over, and keeps the contexts that it was shown."""

    def __init__(self, *replies):
        self.replies = replies
        self.seen = []

    def propose(self, context):
        reply = self.replies[len(self.seen) % len(self.replies)]
        self.seen.append(context)
        if isinstance(reply, Exception):
            raise reply
        return DesignProposal(context.task, {name: Fraction(value) for name, value in reply.items()}, by="model")


def run_to_end(study, proposer=None, budget=None):
    """Run a study in memory. Returns the last state, and the steps that lead to it."""
    graph, search = build_graph(study), DesignSearch(study)
    state = begin(study, graph)
    analysis = search.prepare(search.analyse(), state)
    taken = tuple(steps(Situation(study, graph, analysis, state, search), proposer, budget or Budget()))
    for step in taken:
        state = apply(state, step)
    return state, taken
