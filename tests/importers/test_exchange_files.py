import zipfile

import pytest

import workbench
from workbench.editing.entries import new_study
from workbench.importers.opencaaf import GivenInput
from workbench.importers.sources import ImportChoices, import_file, open_foreign
from workbench.study.errors import StudyError
from workbench.study.model import Study
from workbench.study.reader import read_text


def definition(kind, name):
    return (
        f'<ATTRIBUTE-DEFINITION-{kind} IDENTIFIER="{name}-id" LONG-NAME="{name}"><TYPE>'
        f"<DATATYPE-DEFINITION-{kind}-REF>t</DATATYPE-DEFINITION-{kind}-REF></TYPE></ATTRIBUTE-DEFINITION-{kind}>"
    )


def value(kind, name, content):
    written, inner = ("", f"<THE-VALUE>{content}</THE-VALUE>") if kind == "XHTML" else (f' THE-VALUE="{content}"', "")
    reference = f"<ATTRIBUTE-DEFINITION-{kind}-REF>{name}-id</ATTRIBUTE-DEFINITION-{kind}-REF>"
    return f"<ATTRIBUTE-VALUE-{kind}{written}><DEFINITION>{reference}</DEFINITION>{inner}</ATTRIBUTE-VALUE-{kind}>"


def spec_object(identifier, *values):
    kind = "<TYPE><SPEC-OBJECT-TYPE-REF>r</SPEC-OBJECT-TYPE-REF></TYPE>"
    return f'<SPEC-OBJECT IDENTIFIER="{identifier}"><VALUES>{"".join(values)}</VALUES>{kind}</SPEC-OBJECT>'


ATTRIBUTES = {
    "ReqIF.ForeignID": "STRING",
    "ReqIF.Text": "XHTML",
    "ReqIF.Name": "STRING",
    "Max": "REAL",
    "Unit": "STRING",
}
OBJECTS = (
    spec_object(
        "a",
        value("STRING", "ReqIF.ForeignID", "P-1"),
        value("XHTML", "ReqIF.Text", "<x:div>Area<x:br/>&lt; 2&#160;m<x:sup>2</x:sup> &amp; <x:b>flat</x:b></x:div>"),
    ),
    spec_object(
        "b", value("STRING", "ReqIF.Name", "mass"), value("REAL", "Max", "1.500"), value("STRING", "Unit", "kg")
    ),
    spec_object("c"),
)
REQIF = f"""<?xml version="1.0" encoding="UTF-8"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:x="http://www.w3.org/1999/xhtml">
<CORE-CONTENT><REQ-IF-CONTENT><SPEC-TYPES>
<SPEC-OBJECT-TYPE IDENTIFIER="r" LAST-CHANGE="2026-01-01T00:00:00Z"><SPEC-ATTRIBUTES>
{"".join(definition(kind, name) for name, kind in ATTRIBUTES.items())}
</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES>
<SPEC-OBJECTS>{"".join(OBJECTS)}</SPEC-OBJECTS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"""

HARNESS = """rules:
  - id: COOLS
    target_field: t
    assertion: "2.718281828459045 ** (-input.get('t') / input['tau']) <= 0.5"
  - {id: QUICK, severity: FATAL, assertion: "0 < input.get('t') - (1 - 1) <= input.get('limit')"}
  - {id: SNEAKY, assertion: "open('x').read() > 1"}
  - {id: EMPTY, description: Says nothing checkable.}
"""


def study_from(path, **given):
    imported = import_file(open_foreign(path), ImportChoices(given=given), Study())
    return read_text(imported.added_to(new_study("t")).text), imported


@pytest.mark.parametrize("form", ["utf-8", "utf-16", "zip"])
def test_every_spec_object_is_imported_with_plain_text(tmp_path, form):
    path = tmp_path / "spec.reqif"
    if form == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inner.reqif", REQIF)
    else:
        path.write_bytes(REQIF.encode(form))
    study, _ = study_from(path)
    assert {name: entry.text for name, entry in study.unchecked.items()} == {
        "P-1": "Area < 2 m^2 & flat",
        "c": "(no text)",
    }
    assert study.constraints["b"].assertion == "mass <= 1.5 [kg]"


@pytest.mark.parametrize("text", [REQIF[:400], "", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "<other/>"], ids=range(4))
def test_a_broken_reqif_file_is_refused(tmp_path, text):
    (tmp_path / "spec.reqif").write_text(text)
    with pytest.raises(StudyError, match=r"spec\.reqif"):
        open_foreign(tmp_path / "spec.reqif")


def test_a_harness_says_its_assumed_encoding_and_keeps_pythons_rounding_unchecked(tmp_path):
    rules = "rules:\n- {id: A, description: 20 °C, assertion: \"input['t'] <= 2\"}\n"
    rules += "- {id: B, assertion: \"round(input['t']) <= 2\"}\n"
    (path := tmp_path / "harness.yaml").write_bytes(rules.encode("cp1252"))
    study, imported = study_from(path, t=GivenInput("", "0", "60"))
    assert (study.constraints["A"].text, list(study.unchecked)) == ("20 °C", ["B"])
    assert "Windows-1252" in imported.notes[0]


def test_a_harness_is_translated_and_never_run(tmp_path):
    path = tmp_path / "harness.yaml"
    path.write_text(HARNESS)
    with pytest.raises(StudyError, match="t, tau, limit"):
        study_from(path)
    for limit, verdict in (("6.9 s", "paradox"), ("7 s", "feasible")):  # 10 ln 2 is 6.93
        study, imported = study_from(path, t=GivenInput("", "0", "60"), tau=GivenInput("10"), limit=GivenInput(limit))
        assert workbench.decide(study, 60).verdict == verdict
    assert (list(study.unchecked), study.constraints["QUICK"].severity) == (["SNEAKY", "EMPTY"], "fatal")
    assert len(imported.skipped) == 2
