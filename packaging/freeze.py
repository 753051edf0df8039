"""Build the stand-alone application in dist/ with PyInstaller, and smoke-test it. Tested on Linux only."""

from __future__ import annotations

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
ICON = ROOT / "resources" / "icons" / "application.svg"


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    write_icons()
    folders = ["--distpath", str(DIST), "--workpath", str(BUILD)]
    subprocess.run([sys.executable, "-m", "PyInstaller", "-y", *folders, PACKAGING / "workbench.spec"], check=True)
    application = DIST / "caaf-workbench"
    if sys.platform == "linux":
        shutil.copy(ICON, application / "caaf-workbench.svg")
        for name in ("caaf-workbench.desktop", "add-to-menu.sh"):
            shutil.copy(PACKAGING / name, application)
    program = application / ("workbench.exe" if os.name == "nt" else "workbench")
    subprocess.run([sys.executable, PACKAGING / "smoke.py", program], check=True)
    print(f"Built {application}")


def write_icons() -> None:
    """Both Windows and macOS accept PNG data inside their icon containers."""
    small, large = rendered_icon(256), rendered_icon(512)
    directory = struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(small), 22)
    (BUILD / "application.ico").write_bytes(directory + small)
    images = b"".join(
        kind + struct.pack(">I", len(png) + 8) + png for kind, png in ((b"ic08", small), (b"ic09", large))
    )
    (BUILD / "application.icns").write_bytes(b"icns" + struct.pack(">I", len(images) + 8) + images)


def rendered_icon(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


if __name__ == "__main__":
    main()
