"""A test report as JUnit XML, which CI servers display."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from workbench.quality.testing import TestReport

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def to_junit(name: str, report: TestReport, strict: bool) -> bytes:
    """Gaps in the examples are failures if `strict`, and skipped tests otherwise."""
    gap = "failure" if strict else "skipped"
    cases = [
        ("examples", r.example.name, "" if r.passed else "error" if r.status == "error" else "failure", r.message)
        for r in report.results
    ]
    cases += [("poison", constraint, gap, "No example makes it fail.") for constraint in report.without_poison]
    cases += [
        ("mutations", f"{m.constraint}: {m.description}", gap, "No example catches it.") for m in report.survivors
    ]
    outcomes = [outcome for _, _, outcome, _ in cases]
    counts = {
        "failures": outcomes.count("failure"),
        "errors": outcomes.count("error"),
        "skipped": outcomes.count("skipped"),
    }
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", {"name": name, "tests": str(len(cases)), **{key: str(n) for key, n in counts.items()}}
    )
    for group, title, outcome, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=f"{name}.{group}", name=title)
        if outcome:
            ElementTree.SubElement(case, outcome, message=message)
    ElementTree.indent(root)
    return _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode", xml_declaration=False)).encode()
