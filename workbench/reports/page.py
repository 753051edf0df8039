"""A document as one web page, which holds its own images and fetches and runs nothing."""

from __future__ import annotations

import base64

from workbench.locations import RESOURCES
from workbench.reports.document import Image, ReportDocument


def to_html(document: ReportDocument) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda value: type(value).__name__
    environment.filters["address"] = _address
    return environment.get_template("report.html").render(document=document)


def _address(image: Image) -> str:
    medium = "image/svg+xml" if image.kind == "svg" else "image/png"
    return f"data:{medium};base64,{base64.b64encode(image.content).decode()}"
