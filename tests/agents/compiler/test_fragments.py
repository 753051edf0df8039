import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.agents.compiler.accepting import accept
from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_file, from_text, from_unchecked
from workbench.agents.compiler.specification import DocumentError
from workbench.editing.yaml_text.document import StudyText
from workbench.study.model import Study
from workbench.study.reader import read_text

MARKDOWN = """\
# Survey drone

The drone maps fields, e.g. vineyards. Its wing is white. The mass shall not
exceed 12 kg.

1. REQ-2: Range shall be at least 20 km.
2. The controls shall be intuitive.

| ID | Name | Min | Max | Unit | Condition |
| --- | --- | --- | --- | --- | --- |
| R3 | Voltage | 20 | 25.2 | V | |
| R4 | Current | | 30 | A | in hover |

In boost mode:
- Power shall not exceed 900 W.

## Nice to have
- Noise: below 60 dB

```
height shall not exceed 1 m
```
"""


def compiled(specification, study=None):
    return compile_specification(specification, study or Study())


def drafts(compilation):
    return {item.draft.name: (item.category, item.draft.assertion) for item in compilation.items if item.draft}


def pdf(*pages):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    font = entries(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, stream = writer.add_blank_page(595, 842), DecodedStreamObject()
        stream.set_data(
            ("BT /F 12 Tf 14 TL 50 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET").encode()
        )
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        page.replace_contents(stream)
    writer.write(content := io.BytesIO())
    return content.getvalue()


def test_markdown_is_classed_with_its_lists_tables_and_headings():
    compilation = compiled(from_text(MARKDOWN))
    assert drafts(compilation) == {
        "mass_limit": ("hard", "mass <= 12 [kg]"),
        "REQ-2": ("hard", "range >= 20 [km]"),
        "R3": ("hard", "20 [V] <= voltage <= 25.2 [V]"),
        "R4": ("hard", "current <= 30 [A]"),
        "noise_limit": ("advisory", "noise < 60 [dB]"),
    }
    assert [item.fragment.statement for item in compilation.items if item.category == "abstain"] == [
        "The drone maps fields, e.g. vineyards.",
        "Its wing is white.",
        "The controls shall be intuitive.",
        "Power shall not exceed 900 W.",
    ]
    assert [item.draft.name for item in compilation.items if item.draft and item.draft.doubts] == ["R4"]
    assert compilation.coverage == 1


PIECES = [
    *MARKDOWN.split(" "),
    "\n",
    "\n\n",
    "\t",
    "|",
    "```",
    "<!--",
    ". ",
    "§1",
    "±",
    "1e999",
    "\xa0",
    "max ",
    "when ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=40).map(" ".join).filter(str.strip))
def test_every_character_is_in_exactly_one_fragment_at_its_exact_span(text):
    specification = from_text(text)
    items = compiled(specification).items
    assert "".join("".join(item.fragment.text.split()) for item in items) == "".join(text.split())
    assert all(specification.text[item.fragment.start : item.fragment.end] == item.fragment.text for item in items)
    assert all(item.draft for item in items if item.category == "hard")


def test_lines_without_full_stops_are_separate_but_a_wrapped_condition_is_not_cut_off():
    text = "mass shall not exceed 12 kg\nrange shall exceed 5 km\nspeed shall be below 9 m/s\nunless it is raining"
    assert [item.category for item in compiled(from_text(text)).items] == ["hard", "hard", "abstain"]


def test_an_exception_in_the_next_sentence_is_flagged():
    first, _ = compiled(from_text("Mass shall not exceed 12 kg. This does not apply to prototypes.")).items
    assert "prototypes" in first.draft.doubts[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_alike_in_any_usual_encoding(tmp_path, encoding):
    path = tmp_path / "spec.txt"
    path.write_bytes("Limits\r\n\r\nTemperature shall be below 85 °C.\r\n".encode(encoding))
    item = compiled(from_file(path)).items[1]
    assert (item.draft.assertion, item.fragment.start, item.fragment.place) == ("temperature < 85 [degC]", 8, "line 3")


def test_a_terminal_s_colour_codes_are_not_part_of_the_text():
    items = compiled(from_text("Mass shall not exceed 12 kg.\n\x1b[1;32mRange shall exceed 5 km.\x1b[0m")).items
    assert [item.draft.assertion for item in items] == ["mass <= 12 [kg]", "range > 5 [km]"]


def test_a_word_document_keeps_superscripts_tables_and_struck_out_text(tmp_path):
    import docx

    document = docx.Document()
    document.add_heading("Brakes", 1)
    paragraph = document.add_paragraph("Deceleration shall not exceed 4 m/s")
    paragraph.add_run("2").font.superscript = True
    document.add_paragraph().add_run("Mass shall not exceed 9 kg.").font.strike = True
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, ["Name", "Max", "Unit", "Mass", "12", "kg"], strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "Height shall be under 2 m."
    document.save(tmp_path / "spec.docx")
    assert [assertion for _, assertion in drafts(compiled(from_file(tmp_path / "spec.docx"))).values()] == [
        "deceleration <= 4 [m/s^2]",
        "mass <= 12 [kg]",
        "height < 2 [m]",
    ]


def test_a_pdf_gives_pages_and_names_those_without_text(tmp_path):
    path = tmp_path / "spec.pdf"
    path.write_bytes(pdf(["Scope", "The mass shall not", "exceed 12 kg."], [], ["Range shall exceed 5 km."]))
    compilation = compiled(from_file(path))
    assert [(i.draft.assertion, i.fragment.place) for i in compilation.items if i.draft] == [
        ("mass <= 12 [kg]", "page 1"),
        ("range > 5 [km]", "page 3"),
    ]
    assert "page 2" in compilation.specification.warnings[-1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf([]), "no text"),
        ("cut.pdf", pdf(["Words"])[:60], "damaged"),
        ("cut.docx", b"PK\x03\x04junk", "damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0\0\0", "not readable"),
        ("export.txt", b"Limits\nMass shall not exceed 12 kg.\0\n", "line 2 holds a NUL"),
        ("empty.md", b" \n", "no text"),
        ("long.txt", b"a " * 600_000, "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DocumentError, match=f"{name}.*{cause}"):
        from_file(tmp_path / name)


def test_an_accepted_draft_is_linked_to_its_span_and_an_abstention_stays_visible():
    compilation = compiled(from_text(MARKDOWN, "drone.md"))
    chosen = [item for item in compilation.items if "mass" in item.fragment.text or "intuitive" in item.fragment.text]
    study = read_text(accept(StudyText("format: 1\n"), Study(), compilation, chosen).text)
    source = study.constraints["mass_limit"].source
    assert (source.document, MARKDOWN[source.start : source.end]) == ("drone.md", "The mass shall not\nexceed 12 kg.")
    assert source.quote == MARKDOWN[source.start : source.end]
    assert list(study.variables) == ["mass"]
    assert study.variables["mass"].review
    assert [entry.text for entry in study.unchecked.values()] == ["The controls shall be intuitive."]


def test_an_imported_requirement_s_draft_takes_its_place_and_a_new_variable_gets_a_task():
    text = """\
format: 1
variables: {mass: {unit: kg, range: [0, 50]}}
constraints: {floor: "mass >= 1 [kg]"}
unchecked:
  REQ-1: {text: Mass shall not exceed 12 kg. Range shall exceed 5 km., owner: Safety, severity: fatal}
  REQ-2: The paint shall look good.
tasks: {sizing: {variables: [mass]}}
"""
    before = read_text(text)
    compilation = compiled(from_unchecked(before), before)
    study = read_text(accept(StudyText(text), before, compilation, compilation.items).text)
    requirement = study.constraints["REQ-1"]
    assert requirement.assertion == "mass <= 12 [kg] and range > 5 [km]"
    assert (requirement.owner, requirement.severity, list(study.unchecked)) == ("Safety", "fatal", ["REQ-2"])
    assert study.tasks["choose_range"].variables == ("range",)
