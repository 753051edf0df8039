import io

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFontMetrics

from tests.workspace.recorded import MARKUP, decided
from workbench.cli import main
from workbench.gui.printing.pages import HEIGHT, WIDTH, paginate
from workbench.gui.printing.renderer import QtRenderer
from workbench.gui.printing.setting import Typesetter
from workbench.gui.theme import LIGHT
from workbench.ledger.audit_file import audit
from workbench.reports.document import ReportDocument, ReportSection, Subheading, Text, callout, row, table


def texts(content):
    return ["".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def test_the_command_writes_a_pdf_with_figures_in_which_markup_is_text(tmp_path, themed):
    path = decided(tmp_path)
    before = audit.audit_path(path).read_bytes()
    assert main(["report", str(path), "-o", str(tmp_path / "report.PDF")]) == 0
    pages = texts((tmp_path / "report.PDF").read_bytes())
    assert "".join(MARKUP.split()) in "".join(pages)
    assert audit.read(audit.audit_path(path)).head in pages[-1]
    assert PdfReader(tmp_path / "report.PDF").pages[0].images
    assert audit.audit_path(path).read_bytes() == before


@pytest.mark.parametrize(
    "study",
    [
        "variables: {x: {range: [0, 1]}}\nparameters: {a: 1}\nconstraints: {c: a > 2}",
        "variables: {x: {range: [0, 1]}}\nparameters: {a: 1}\nconstraints: {c: a < 2}",
        "variables: {x: {range: [0, 1]}}\nderived: {y: ln(x - 2)}\nconstraints: {c: y > 0, d: x < 1 or x > 0}",
    ],
)
def test_a_study_with_nothing_to_plot_or_nothing_defined_is_reported(tmp_path, themed, study):
    (tmp_path / "a.yaml").write_text(f"format: 1\n{study}")
    assert main(["report", str(tmp_path / "a.yaml"), "-o", str(tmp_path / "a.html")]) == 0
    assert ("Feasible:" if "a < 2" in study else "No design exists") in (tmp_path / "a.html").read_text(
        encoding="utf-8"
    )


def test_a_character_that_no_font_has_is_owned_up_to(tmp_path, themed, monkeypatch):
    monkeypatch.setattr(QFontMetrics, "inFontUcs4", lambda metrics, code: code != ord("速"))
    (tmp_path / "a.yaml").write_text(
        "format: 1\nvariables: {速度: {range: [0, 1]}}\nconstraints: {c: 速度 < 2}", encoding="utf-8"
    )
    assert main(["report", str(tmp_path / "a.yaml"), "-o", str(tmp_path / "a.html")]) == 0
    assert "no font for 1 character of the study, such as U+901F" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_another_format_is_refused_and_the_study_is_never_overwritten(tmp_path, capsys):
    (path := tmp_path / "a.yaml").write_text("format: 1")
    assert main(["report", str(path), "-o", str(tmp_path / "a.doc")]) == 2
    assert ".html or a .pdf" in capsys.readouterr().err
    assert main(["report", str(path), "-o", str(path)]) == 2
    assert "This is a study" in capsys.readouterr().err
    assert path.read_text() == "format: 1"


def test_text_taller_than_a_page_loses_no_word_and_titles_repeat(themed):
    words = [f"w{number}x" for number in range(2500)]
    blocks = (
        callout("info", Text(" ".join(words[:1500]))),
        table({"Title": 1, "B": 3}, [row(" ".join(words[1500:]), "b")]),
    )
    pages = texts(QtRenderer().pdf(ReportDocument("Kind", "Name", "By", (), (ReportSection("One", blocks),), "")))
    assert all(word in "".join(pages) for word in words)
    assert "Title" in pages[-1] and "Title" in pages[-2]


def test_nothing_runs_off_a_page_and_no_heading_ends_one(themed):
    blocks = []
    for number in range(40):
        blocks += [Subheading("Heading"), table({"A": 1}, [row("line\n" * (1 + number * 7 % 11))] * 3)]
    for page in paginate(Typesetter(LIGHT, WIDTH).strips(blocks), HEIGHT):
        y, last = page[-1]
        assert y + last.height <= HEIGHT
        assert not last.keeps_next
