"""The parts inside an xlsx file, and the links between them."""

from __future__ import annotations

import posixpath
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree


class PackageParts:
    """Programs differ in a part's case, slashes and percent signs, so each part goes by one plain form of its name."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members = {_plain(member.filename): member for member in archive.infolist()}

    def read(self, part: str) -> bytes:
        return self.archive.read(self.members[part])

    def main(self) -> str:
        """The part that lists the sheets."""
        return next((part for kind, part in self.links("").values() if kind == "officeDocument"), "xl/workbook.xml")

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the link's identifier."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.members:
            return {}
        return {
            link.attrib["Id"]: (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, _plain(link.attrib["Target"]))).lstrip("/"),
            )
            for link in ElementTree.fromstring(self.read(listing))
        }


def _plain(name: str) -> str:
    return unquote(name).lower().replace("\\", "/")
