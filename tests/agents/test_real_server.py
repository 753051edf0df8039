"""Opt-in: the loop with a real model on a local server. The manual's Model results has the recipe."""

import json
import os

import pytest

from workbench.agents.budgets import Budgets, RunningBudget
from workbench.agents.endpoint import Endpoint
from workbench.agents.settings import ModelSettings, save_settings
from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES

URL = os.environ.get("WORKBENCH_TEST_URL", "")
MODEL = os.environ.get("WORKBENCH_TEST_MODEL", "SmolLM2-135M-Instruct")
TRIALS = 20


@pytest.mark.skipif(not URL, reason="set WORKBENCH_TEST_URL to a local model server's address")
@pytest.mark.timeout(0)
@pytest.mark.parametrize("name", ["l3_degradation", "l3_degradation_feasible", "flow_reactor", "flow_reactor_feasible"])
def test_a_real_model_never_brings_about_a_wrong_verdict(name, tmp_path, capsys):
    endpoint = Endpoint(URL, MODEL, timeout=300, reply_tokens=96)
    save_settings(ModelSettings(endpoint, Budgets(running=RunningBudget(retries=1, seconds=3000))))
    flags = ["--arm=loop", f"--trials={TRIALS}", "--steps=4", "--hint=", f"--record={tmp_path / 'calls.jsonl'}"]
    assert main(["evaluate", str(BUNDLED_STUDIES / f"{name}.yaml"), *flags, "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["results"]
    print(row)
    assert (row["trials"], row["claimed"], row["regressions"]) == (TRIALS, row["verified"], 0)
    if name.endswith("feasible"):
        assert row["false_paradoxes"] == 0
    else:
        assert row["paradoxes_caught"] == TRIALS
