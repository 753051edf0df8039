import re
import sys
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest

from tests.workspace.recorded import MARKUP, decided, driving
from workbench.cli import main
from workbench.formulas.tree import names_in
from workbench.ledger.audit_file import audit
from workbench.reports.document import Image, words_of
from workbench.reports.page import to_html
from workbench.reports.report import compose, write_report
from workbench.reports.subject import of_review, of_workspace
from workbench.study.changes import Change, Term
from workbench.workspace.bundles.opening import open_review
from workbench.workspace.signoff.obligations import attest, sign_off
from workbench.workspace.workspace import Workspace


class Blank:
    def formula(self, expression, description):
        return Image(b"", "svg", 10, 10, description)

    def plot(self, plot):
        return Image(b"", "png", 10, 10, "plot")

    def undrawable(self, text):
        return ""

    def task_graph(self, snapshot):
        return Image(b"", "png", 10, 10, "graph")


def report(path):
    with Workspace.open(path, read_only=True) as workspace:
        return compose(of_workspace(workspace), Blank())


def parts(document):
    sections = {section.title: section.blocks for section in document.sections} | {"": document.opening}
    return {title: "\n".join(words_of(blocks)) for title, blocks in sections.items()}


def written(tmp_path, text):
    (tmp_path / "study.yaml").write_text(f"format: 1\n{text}", encoding="utf-8")
    return tmp_path / "study.yaml"


def test_a_paradox_that_was_never_run_gives_a_deadlock_report_and_writes_nothing(tmp_path):
    document = report(driving(tmp_path))
    said = parts(document)
    assert document.kind == "Deadlock report"
    assert said[""].startswith("✗ No design exists until Cruise speed falls by at least 28.78 km/h")
    assert "Safety, Ride comfort" in said[""]
    assert re.search("Ride comfort · Rear safety · \\d", said["Who is asked"])
    # √(2 × 0.4 × 9.8 × 30) m/s, and 120 km/h less 5 s at 2 m/s².
    assert "below 55.22 km/h" in said["Conflicts"] and "at least 84 km/h" in said["Conflicts"]
    # The size is that of the change to 3.78 m/s², which is the one applied.
    assert "Raise Max deceleration · Ride comfort · 2 m/s² · 3.6 m/s² · 3.78 m/s² · +89 %" in said["Ways out"]
    assert "_" not in said[""] + said["Ways out"] + said["Who is asked"] + said["Results"]
    assert "not an accepted design" in said["Reference point"]
    assert "nothing has been recorded" in said["Audit record"]
    assert [each.name for each in tmp_path.iterdir()] == ["l3_degradation.yaml"]


def test_a_decided_study_reports_the_choice_the_margins_the_signature_and_the_head(tmp_path):
    with Workspace.open(path := decided(tmp_path, "Rain is rare.")) as workspace:
        sign_off(workspace, "Fit for trials.", "Safety lead")
        speed = float(workspace.snapshot.run.design["target_speed"]) / 3.6
    document = report(path)
    said = parts(document)
    assert document.kind == "Design report"
    assert "rests on decision 1" in said[""] and "Signed off by Safety lead" in said[""]
    margin = float(re.search(r"\+([\d.]+) m ", said["Requirements and margins"])[1])
    assert 0 <= (30 - speed**2 / (2 * 0.4 * 9.8)) - margin < 0.01 * margin
    assert "Rain is rare." in said["Decisions"]
    assert re.search("Raise Max deceleration .* Chosen", said["Decisions"])
    assert "Lower Cruise speed" in said["Decisions"] and said["Decisions"].count("Chosen") == 1
    assert "relaxed from 2 m/s²" in said["Assumptions"]
    assert "Fit for trials." in said["Signatures"]
    assert audit.read(audit.audit_path(path)).head in said["Audit record"]


def test_an_edit_after_sign_off_gets_the_new_verdict_and_a_stale_signature(tmp_path):
    with Workspace.open(path := decided(tmp_path)) as workspace:
        sign_off(workspace, by="Safety lead")
    path.write_text(path.read_text().replace("road_friction: 0.4", "road_friction: 0.1"))
    said = parts(report(path))
    assert "No design exists" in said[""] and "The sign-off is stale." in said[""]
    assert "edited after the last record" in said["Audit record"]


def test_a_point_that_fails_is_never_given_as_the_design(tmp_path):
    path = written(tmp_path, "variables: {x: {range: [0, 10], start: 9}}\nconstraints: {low: x <= 2}")
    with Workspace.open(path) as workspace:
        workspace.propose({"x": "8"})
    said = parts(report(path))
    assert float(re.search(r"Checked at x = ([\d.]+)\.", said[""])[1]) <= 2
    assert "No recorded run has converged" in said["Design"]


def test_what_the_verdict_leaves_out_is_listed(tmp_path):
    path = written(
        tmp_path,
        "variables: {x: {range: [0, 10]}}\nunchecked: {looks: It looks good., quiet: It is quiet.}\n"
        "constraints: {a: x >= 6, b: x <= 2, wish: {assert: x < 1, severity: advisory}}",
    )
    with Workspace.open(path) as workspace:
        workspace.relax([Change(Term("waive", "b"), None)], reason="Obsolete.")
        workspace.run()
        attest(workspace, "looks", "Seen at the mock-up.", "Stylist")
    said = parts(report(path))
    assert "every blocking constraint" in said[""] and "2 requirements given in words" in said[""]
    for words in ("Attested by Stylist", "Nobody has attested it", "b · Waived", "Wish · Advisory"):
        assert words in said["Unchecked items"]


def test_a_simulator_that_has_not_run_leaves_the_verdict_undecided(tmp_path):
    tool = "simulators: {tool: {command: [touch, ran], inputs: {x: m}, outputs: {y: m}}}"
    said = parts(
        report(written(tmp_path, f"variables: {{x: {{unit: m, range: [0, 5]}}}}\nconstraints: {{c: y < x}}\n{tool}"))
    )
    assert "Undecided" in said[""]
    assert "Not checked" in said["Requirements and margins"]
    assert not (tmp_path / "ran").exists()


def test_a_design_is_no_longer_reported_as_feasible_once_its_simulator_has_changed(tmp_path):
    (tmp_path / "tool.py").write_text("print('{\"y\": 1}')")
    path = written(
        tmp_path,
        "variables: {x: {unit: m, range: [0, 5], start: 3}}\nconstraints: {c: y < x}\n"
        f"simulators: {{tool: {{command: ['{sys.executable}', tool.py], inputs: {{x: m}}, outputs: {{y: m}}}}}}",
    )
    assert main(["trust", str(path), "--yes"]) == main(["run", str(path)]) == 0
    said = parts(report(path))
    assert "Feasible" in said[""] and "✓ Passes" in said["Requirements and margins"]
    (tmp_path / "tool.py").write_text("print('{\"y\": 9}')")
    said = parts(report(path))
    assert "Undecided" in said[""] and "✓ Passes" not in said["Requirements and margins"]


def test_a_hand_over_stays_a_deadlock(tmp_path):
    with Workspace.open(path := driving(tmp_path)) as workspace:
        workspace.hand_over(reason="Beyond this team.", to="The board", by="Chair")
    document = report(path)
    assert document.kind == "Deadlock report"
    assert "Chair handed the study over to The board" in parts(document)[""]
    assert "\n".join(parts(document).values()).count("Raise Max deceleration") == 1


def test_a_report_on_a_bundle_has_its_action_items_and_claims_no_sign_off():
    review = open_review(Path(__file__).parents[1] / "formats" / "review-1.wbreview")
    said = parts(compose(of_review(review), Blank()))
    assert "Feasible" in said[""] and "Not assessed" in said[""]
    assert "Confirm the friction figure." in said["Review notes"] and "Confirm the friction figure." in said[""]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("where", ["reason", "title", "owner"])
def test_the_page_is_self_contained_and_markup_stays_text(tmp_path, where):
    path = decided(tmp_path, MARKUP if where == "reason" else "Plain.")
    if old := {"title": "title: L3 degradation in heavy rain", "owner": "owner: Safety"}.get(where):
        path.write_text(path.read_text().replace(old, f"{where}: '{MARKUP}'"))
    page = Page(to_html(report(path)))
    assert MARKUP in page.text
    assert not page.tags & {"script", "b", "link"}
    assert all(address.startswith(("data:image/", "#")) for address in page.addresses)


def test_a_margins_share_is_rounded_down_says_which_way_and_is_left_out_for_degrees(tmp_path):
    study = """
variables: {p: {unit: bar, range: [0.01, 0.02]}, t: {unit: degC, range: [20, 30]}}
constraints: {burst: "p <= 15 [bar]", cool: "t <= 150 [degC]", wish: {assert: "p >= 1 [bar]", severity: advisory}}
"""
    said = parts(report(written(tmp_path, study)))["Requirements and margins"]
    assert re.findall(r"(\d+) % (to spare|past the limit)", said) == [("99", "to spare"), ("99", "past the limit")]


def test_a_margin_just_under_a_millimetre_is_not_a_millimetre_and_symbols_are_typeset(tmp_path):
    class Noting(Blank):
        def formula(self, expression, description):
            names.extend(names_in(expression))
            return super().formula(expression, description)

    names = []
    study = "variables: {gap: {unit: mm, range: [0.0004, 0.00041], symbol: g_0}}\nconstraints: {fit: 'gap <= 1 [mm]'}"
    with Workspace.open(written(tmp_path, study), read_only=True) as workspace:
        said = "\n".join(parts(compose(of_workspace(workspace), Noting())).values())
    assert "+0.999 mm" in said and "+1 mm" not in said
    assert names == ["g_0"]


def test_a_workbook_opens_on_what_it_takes_and_keeps_identifiers_in_their_own_column(tmp_path):
    with Workspace.open(driving(tmp_path), read_only=True) as workspace:
        write_report(of_workspace(workspace), tmp_path / "out.xlsx", Blank())
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert "until Cruise speed falls by at least 28.78 km/h" in book.active["A3"].value
    ways = {row[-1]: row for row in reversed(list(book["Ways out"].values))}
    assert ways["max_deceleration"][1:6] == ("Raise Max deceleration", "Ride comfort", 2, 3.6, 3.78)
    assert {row[-1]: row[0] for row in book["Results"].values}["target_speed"] == "Target speed"
