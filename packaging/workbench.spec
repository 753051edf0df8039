# PyInstaller's recipe. Run packaging/freeze.py, which draws the icons first.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

root = Path(SPECPATH).parent
icon = {"win32": str(root / "build/application.ico"), "darwin": str(root / "build/application.icns")}.get(sys.platform)
modules = [".".join(path.relative_to(root).with_suffix("").parts) for path in (root / "workbench").rglob("*.py")]

analysis = Analysis(
    [str(root / "workbench/__main__.py")],
    pathex=[str(root)],
    # Commands and features are found by discovery, and flint's compiled modules import each other.
    hiddenimports=[*(name.removesuffix(".__init__") for name in modules), *collect_submodules("flint")],
    datas=[
        (str(root / "resources"), "workbench/_data/resources"),
        (str(root / "constraints"), "workbench/_data/constraints"),
        *(file for package in ("pint", "ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)),
        *copy_metadata("pint"),
    ],
    excludes=["fmpy", "hypothesis", "mcp", "mypy", "pyscipopt", "pytest", "tkinter"],
)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# Windows and macOS tell a command from a windowed program, so they get one of each.
programs = [program("workbench", console=True)]
if sys.platform in ("win32", "darwin"):
    programs.append(program("CAAF Workbench", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="caaf-workbench")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="CAAF Workbench.app",
        icon=icon,
        info_plist={"CFBundleExecutable": "CAAF Workbench", "NSHighResolutionCapable": True, "LSBackgroundOnly": False},
    )
