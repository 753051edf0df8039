import codecs
import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench import locations
from workbench.editing.spreadsheets.layouts import SHEETS
from workbench.editing.spreadsheets.sheets import RowChange
from workbench.editing.yaml_text.document import EditError
from workbench.study.reader import load, read_draft
from workbench.workspace.drafts.checks import judge, read
from workbench.workspace.drafts.draft import ChangedOutside, Draft
from workbench.workspace.drafts.recovery import Autosave, find_recoverable

TESTS = Path(__file__).parents[2]
STUDIES = [
    TESTS / "cases" / "studies" / f"{name}.yaml"
    for name in ("l3_degradation", "stock_sizes", "temperatures", "machines/cooling_loop")
]
ENCODINGS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")]
CELLS = st.sampled_from(
    [
        "",
        "1",
        "2,5",
        "x <= 5 [m]",
        "a: b # c",
        "NO",
        "20 °C",
        "σ",
        "x\ny",
        "'",
        "{",
        "m/s²",
        "b",
        "x[r in run]",
        "1, 2, 3",
        "f(a, b)",
    ]
)


def retitle(title):
    return lambda document: document.set(("title",), title)


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(STUDIES[0], tmp_path))


def random_edit(data, draft):
    sheet = SHEETS[data.draw(st.sampled_from(sorted(SHEETS)))]
    keys = [row.key for row in sheet.rows(draft.document, {})]
    key = data.draw(st.sampled_from([None, *keys]))
    columns = st.integers(0, len(sheet.columns(draft.document, {})) - 1)
    action = data.draw(st.sampled_from(["type", "type", "paste", "delete", "undo", "redo"]))
    with suppress(EditError):
        if action == "type":
            change = RowChange(key, {data.draw(columns): data.draw(CELLS)})
            draft.edit(action, lambda document: sheet.write(document, {}, [change]))
        elif action == "paste":
            block, left = data.draw(st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1)), data.draw(columns)
            draft.edit(action, lambda document: sheet.paste(document, {}, block, keys, left))
        elif action == "delete":
            draft.edit(action, lambda document: sheet.remove(document, [key] if key else []))
        else:
            getattr(draft, action)()


@settings(max_examples=50)
@given(st.data(), st.sampled_from(STUDIES), st.sampled_from(ENCODINGS), st.sampled_from(["\n", "\r\n"]))
def test_any_edits_save_and_reopen_as_they_are_and_undo_to_the_original_bytes(
    tmp_path_factory, data, study, encoding, newline
):
    path = tmp_path_factory.mktemp("draft") / "study.yaml"
    text = ("# At 20 °C\n" + study.read_text(encoding="utf-8")).replace("\n", newline)
    path.write_bytes(original := encoding[0] + text.encode(encoding[1], "replace"))
    draft = Draft.open(path)
    for _ in range(data.draw(st.integers(1, 8))):
        random_edit(data, draft)
    draft.save()
    edited, reopened = path.read_bytes(), Draft.open(path)
    reopened.save()
    assert (path.read_bytes(), reopened.text) == (edited, draft.text)
    assert not [fault for fault in read_draft(draft.text)[1] if "YAML" in fault.cause or "Unknown key" in fault.cause]
    while draft.undo_label:
        draft.undo()
    draft.save()
    assert path.read_bytes() == original


def test_loading_saving_and_loading_a_bundled_study_changes_nothing(tmp_path):
    shutil.copytree(locations.BUNDLED_STUDIES, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.glob("*.yaml"):
        content, study = path.read_bytes(), load(path)
        Draft.open(path).save()
        assert (path.read_bytes(), load(path)) == (content, study)


def test_text_that_the_old_encoding_cannot_hold_is_saved_as_utf_8(path):
    path.write_bytes("format: 1\ntitle: 20 °C\n".encode("cp1252"))
    draft = Draft.open(path)
    draft.edit("Edit", retitle("σ at 20 °C"))
    draft.save()
    assert path.read_bytes() == "format: 1\ntitle: σ at 20 °C\n".encode()


def test_saving_over_a_change_made_outside_is_refused_and_either_version_can_be_had(path):
    draft = Draft.open(path)
    draft.edit("Edit", retitle("Mine"))
    path.write_text("title: Theirs\n")
    with pytest.raises(ChangedOutside):
        draft.save()
    draft.take_disk_version()
    assert (draft.text, draft.dirty) == ("title: Theirs\n", False)
    draft.undo()
    assert draft.document.get("title") == "Mine"


def test_a_draft_with_a_fault_has_no_verdict_although_the_rest_is_feasible(path):
    text = path.read_text()
    assert judge(read(text, path)).verdict == "paradox"
    assert judge(read(text.replace("<= max_deceleration", "<= max_decel"), path)) is None


def test_an_autosaved_draft_is_offered_only_once_its_window_has_gone(path):
    draft, autosave = Draft.open(path), Autosave()
    draft.edit("Edit", retitle("Mine"))
    autosave.keep(draft)
    assert find_recoverable() == ([], [])
    autosave.release()
    path.write_text("title: Theirs\n")
    (recoverable,), _ = find_recoverable()
    recovered = recoverable.recover()
    assert recovered.text == draft.text
    with pytest.raises(ChangedOutside):
        recovered.save()


def test_the_first_autosave_format_opens_and_a_future_or_damaged_one_is_left_alone():
    folder = locations.data_folder() / "drafts"
    folder.mkdir(parents=True)
    sample = (TESTS / "formats" / "draft-1.json").read_text()
    (folder / "old.json").write_text(sample)
    (folder / "new.json").write_text(json.dumps({**json.loads(sample), "format": 2}))
    (folder / "cut.json").write_text(sample[:40])
    (recoverable,), errors = find_recoverable()
    assert recoverable.recover().document.get("title") == "Bracket"
    assert sorted("newer Workbench" in str(error) for error in errors) == [False, True]
    assert len(list(folder.glob("*.json"))) == 3


def test_entries_just_begun_are_not_faulted_in_the_files_own_terms():
    text = "format: 1\n" + "".join(f"{section}:\n  new_{section}: {{}}\n" for section in SHEETS)
    causes = [fault.cause for fault in read(text, None).faults]
    assert len(causes) == 11 and not [cause for cause in causes if "'" in cause]
