from workbench.gui.printing.renderer import QtRenderer
from workbench.reports.document import words_of
from workbench.reports.report import compose
from workbench.reports.subject import of_workspace
from workbench.study.assertions import values_by_case


def accept(shell, panel, option, click, enter, settle):
    click(panel, option=option)
    enter(panel.bar.reason, "Agreed")
    click(panel.bar.accept)
    settle()
    shell.session.command("Run", lambda workspace, job: workspace.run())
    settle()
    assert shell.session.snapshot.run.outcome == "converged"
    return shell.session.snapshot


def section(shell, title):
    renderer = QtRenderer()
    renderer.plot = lambda plot: None
    document = compose(of_workspace(shell.session.workspace), renderer)
    return list(words_of(next(each.blocks for each in document.sections if each.title == title)))


def test_the_cooling_loop_converges_after_a_way_out_and_reports_each_case(shell, paradox, click, enter, settle):
    snapshot = accept(shell, paradox("machines/cooling_loop"), "max_power", click, enter, settle)
    speeds = [f"{float(snapshot.run.design[name]):.12g} rpm" for name in snapshot.study.in_cases("speed")]
    assert len(set(speeds)) == 3
    lines = section(shell, "Results")
    assert f"Speed · Setting · {' · '.join(speeds)}" in lines
    # Colebrook's friction factors of DN80, from SciPy.
    assert "Friction (supply) · Unknown · 0.022984 · 0.030447 · 0.025204" in lines


def test_tightening_a_tolerance_ends_the_stacks_paradox_and_its_yield_is_reported(shell, paradox, click, enter, settle):
    snapshot = accept(shell, paradox("machines/end_play"), "housing:tolerance", click, enter, settle)
    assert float(snapshot.study.tolerances["housing"].high) == 0.067
    assert "by RSS" in " ".join(section(shell, "Requirements and margins"))
    assert " ".join(section(shell, "Estimated yield")).count("ppm would miss it") == 2


def test_variables_can_be_let_vary_by_case(shell, paradox, click, enter, settle, tmp_path):
    (tmp_path / "fan.yaml").write_text(
        "format: 1\nparameters: {load: 4}\nvariables: {speed: {range: [1, 20]}}\n"
        "constraints: {duty: load <= speed <= load + 1}\ncases: {peak: {values: {load: 12}}}\n"
        "tasks: {drive: {variables: [speed], constraints: [duty]}}\n"
    )
    snapshot = accept(shell, paradox(tmp_path / "fan.yaml"), "speed:per_case", click, enter, settle)
    assert snapshot.graph.tasks["drive"].variables == ("speed", "speed@peak")
    assert 12 <= values_by_case(snapshot.study, snapshot.run.design)["peak"]["speed"] <= 13
