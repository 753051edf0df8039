import pytest

from tests.importers.sheets import assertions, imported, said

KINDS = {"ReqIF.Text": "XHTML", "ReqIF.ForeignDeleted": "BOOLEAN", "Max": "XHTML"}
NAMES = (*KINDS, "ReqIF.Name", "ReqIF.ChapterName", "Unit", "Status")


def value(name, content):
    kind = KINDS.get(name, "STRING")
    inner = f"<THE-VALUE><x:div>{content}</x:div></THE-VALUE>" if kind == "XHTML" and content is not None else ""
    written = "" if kind == "XHTML" else f' THE-VALUE="{content}"'
    reference = f"<DEFINITION><ATTRIBUTE-DEFINITION-{kind}-REF>{name}</ATTRIBUTE-DEFINITION-{kind}-REF></DEFINITION>"
    return f"<ATTRIBUTE-VALUE-{kind}{written}>{reference}{inner}</ATTRIBUTE-VALUE-{kind}>"


def reqif(*objects, defaults=(), declared="UTF-8"):
    """Each object is its attributes' values. Its `type` may be Heading."""
    definitions = "".join(
        f'<ATTRIBUTE-DEFINITION-{KINDS.get(name, "STRING")} IDENTIFIER="{name}" LONG-NAME="{name}">'
        + (f"<DEFAULT-VALUE>{value(name, defaults[name])}</DEFAULT-VALUE>" if name in defaults else "")
        + f"</ATTRIBUTE-DEFINITION-{KINDS.get(name, 'STRING')}>"
        for name in NAMES
    )
    written = "".join(
        f'<SPEC-OBJECT IDENTIFIER="R{number}"><VALUES>{"".join(value(n, each[n]) for n in NAMES if n in each)}</VALUES>'
        f"<TYPE><SPEC-OBJECT-TYPE-REF>{each.get('type', 'r')}</SPEC-OBJECT-TYPE-REF></TYPE></SPEC-OBJECT>"
        for number, each in enumerate(objects, start=1)
    )
    return f"""<?xml version="1.0" encoding="{declared}"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:x="http://www.w3.org/1999/xhtml">
<CORE-CONTENT><REQ-IF-CONTENT><SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="Heading" LONG-NAME="Heading"/>
<SPEC-OBJECT-TYPE IDENTIFIER="r" LONG-NAME="Requirement"><SPEC-ATTRIBUTES>{definitions}</SPEC-ATTRIBUTES>
</SPEC-OBJECT-TYPE></SPEC-TYPES><SPEC-OBJECTS>{written}</SPEC-OBJECTS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"""


def texts(result):
    return {name: entry["text"] for name, entry in result.sections["unchecked"].items()}


@pytest.mark.parametrize(
    ("xhtml", "text"),
    [
        ('At most <x:span style="text-decoration: line-through">12</x:span>15 kg', "At most 15 kg"),
        ('At most <x:span style="TEXT-DECORATION-LINE:line-through"><x:b>1</x:b>2</x:span>15 kg', "At most 15 kg"),
        ("At most <x:del>12</x:del><x:ins>15</x:ins> <x:s>lb</x:s><x:strike>g</x:strike>kg", "At most 15 kg"),
        ('10<x:span style="vertical-align: super">6</x:span> cycles', "10^6 cycles"),
        ("15<x:sup>[1]</x:sup> kg of CO<x:sub>2</x:sub><!-- 12 -->", "15 kg of CO2"),
        ("<x:table><x:tr><x:td>12</x:td><x:td>15</x:td></x:tr></x:table>", "12 15"),
    ],
    ids=range(6),
)
def test_styled_text_keeps_its_meaning(tmp_path, xhtml, text):
    assert texts(imported(tmp_path, reqif({"ReqIF.Text": xhtml}), name="a.reqif")) == {"R1": text}


def test_a_default_stands_in_for_a_missing_value_and_that_is_said(tmp_path):
    objects = {"ReqIF.Name": "mass", "Max": "<x:del>12</x:del>15"}, {"ReqIF.Name": "bolt", "Max": "9", "Unit": "g"}
    result = imported(tmp_path, reqif(*objects, defaults={"Unit": "kg", "ReqIF.Text": None}), name="a.reqif")
    assert assertions(result) == {"R1": "mass <= 15 [kg]", "R2": "bolt <= 9 [g]"}
    assert "object R1, Unit: the object has no value of its own" in said(result) and "struck" in said(result)


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"ReqIF.Text": "It shall float.", "ReqIF.ForeignDeleted": "true"}, "deleted"),
        ({"ReqIF.Text": "It shall float.", "Status": "Rejected"}, "Rejected"),
        ({"ReqIF.Text": "<x:del>It shall float.</x:del>", "ReqIF.Name": "Buoyancy"}, "struck"),
        ({"ReqIF.ChapterName": "Scope", "ReqIF.Text": None}, "a heading, 'Scope'"),
        ({"ReqIF.Text": "Scope", "type": "Heading"}, "a heading, 'Scope'"),
    ],
    ids=range(5),
)
def test_an_object_that_is_no_requirement_is_listed(tmp_path, other, reason):
    kept = {"ReqIF.ChapterName": "Colour", "ReqIF.Text": "It is blue.", "ReqIF.ForeignDeleted": "false"}
    result = imported(tmp_path, reqif(kept, other), name="a.reqif")
    assert texts(result) == {"R1": "Colour: It is blue."}
    assert any(line.startswith("object R2") and reason in line for line in result.skipped)


@pytest.mark.parametrize(
    ("declared", "stored", "named"),
    [("windows-1251", "cp1251", ""), ("GB2312", "gbk", ""), ("UTF-16", "utf-8", ""), ("UTF-8", "cp1251", "cp1251")],
)
def test_the_declared_encoding_is_used_unless_another_is_named(tmp_path, declared, stored, named):
    content = reqif({"ReqIF.Text": "Масса"}, declared=declared).encode(stored)
    result = imported(tmp_path, content, name="a.reqif", encoding=named)
    assert (texts(result), result.notes) == ({"R1": "Масса"}, ())
