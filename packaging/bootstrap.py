#!/usr/bin/env python3
"""Make the project's environment in .venv from pinned versions, then use it. Needs only Python 3.11 or later.

python packaging/bootstrap.py [ARGUMENT...]   open the workbench, or run `workbench ARGUMENT...`
python packaging/bootstrap.py --test          run the static checks and the tests
python packaging/bootstrap.py --benchmark NAME  run tests/benchmarks/NAME.py
python packaging/bootstrap.py --freeze        build the stand-alone application in dist/
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
VERSIONS = ROOT / "packaging" / "versions.txt"

# Each shared library that Qt loads, with its package on Debian and on Arch. dnf and zypper take the library's name.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
}
WINDOW_LIBRARIES = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}

CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
    ("pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"),
)


def main(arguments: Sequence[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"CAAF Workbench needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    task, rest = (arguments[0], arguments[1:]) if arguments else ("", ())
    windowed = task not in ("--test", "--benchmark") and not os.environ.get("QT_QPA_PLATFORM")
    require_libraries(QT_LIBRARIES | WINDOW_LIBRARIES if windowed else QT_LIBRARIES)
    if task == "--test":
        prepare("test", "fmu", "mcp")
        return int(any([run(PROGRAMS / check[0], *check[1:], folder=ROOT) for check in CHECKS]))  # noqa: C419
    if task == "--benchmark":
        names = sorted(path.stem for path in (ROOT / "tests" / "benchmarks").glob("*.py"))
        if not rest or rest[0] not in names:
            sys.exit(f"Name a benchmark: {', '.join(names)}.")
        prepare("test", "benchmark")
        return run(PYTHON, f"tests/benchmarks/{rest[0]}.py", *rest[1:], folder=ROOT)
    if task == "--freeze":
        prepare("freeze")
        return run(PYTHON, "packaging/freeze.py", folder=ROOT)
    prepare()
    return run(PYTHON, "-m", "workbench", *arguments)


def prepare(*extras: str) -> None:
    """Install the project with these extras, unless that was done for these very versions in this very folder."""
    wanted = hashlib.sha256(bytes(ROOT) + VERSIONS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [ENVIRONMENT / f"installed-{extra}" for extra in ("base", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print("Setting up the environment in .venv. The first time takes a few minutes.", file=sys.stderr, flush=True)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode:
        if importlib.util.find_spec("ensurepip") is None:
            install_system_packages("Python's venv module", ["python3-venv"], ["python-pip"], ["python3-pip"])
        if run(sys.executable, "-m", "venv", "--clear", ENVIRONMENT):
            sys.exit(f"The environment could not be made in {ENVIRONMENT}.")
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", str(VERSIONS)]
    if subprocess.run([*pip, "--editable", project], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The packages could not be installed: see pip's message above. Run this again to resume.")
    # pip compiles the libraries, but not an editable project.
    run(PYTHON, "-m", "compileall", "-q", ROOT / "workbench")
    for stamp in stamps:
        stamp.write_text(wanted)


def require_libraries(libraries: dict[str, tuple[str, str]]) -> None:
    missing = [name for name in libraries if sys.platform == "linux" and not loads(name)]
    if missing:
        debian, arch = (sorted({libraries[name][column] for name in missing}) for column in (0, 1))
        install_system_packages(", ".join(missing), debian, arch, [f"{name}()(64bit)" for name in missing])


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(what: str, debian: list[str], arch: list[str], rpm: list[str]) -> None:
    """Install the packages if that needs no password, and otherwise stop with the line that does it."""
    managers = {
        "apt-get": [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", *debian]],
        "dnf": [["dnf", "install", "-y", *rpm]],
        "zypper": [["zypper", "install", "-y", *rpm]],
        "pacman": [["pacman", "-S", "--needed", "--noconfirm", *arch]],
    }
    commands = next((commands for manager, commands in managers.items() if shutil.which(manager)), None)
    if commands is None:
        sys.exit(f"Missing: {what}. Install it with your system's package manager, then run this again.")
    prefix = privilege()
    if prefix is not None:
        print(f"Installing: {what}", file=sys.stderr, flush=True)
        if [subprocess.run([*prefix, *command], stdout=sys.stderr).returncode for command in commands][-1] == 0:
            return
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    sys.exit(f"Missing: {what}. Install it, then run this again:\n\n    {line}")


def privilege() -> list[str] | None:
    """What to put before a command that needs root, or None if that would take a password."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def run(*command: str | Path, folder: Path | None = None) -> int:
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    return subprocess.run(command, cwd=folder, env={**os.environ, "PATH": path}).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
