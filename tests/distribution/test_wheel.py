import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_built_from_the_sdist_does_the_main_job_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True, capture_output=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "workbench/_data/resources/manual/index.md" in names
    assert not [name for name in names if "audit.jsonl" in name or name.startswith("tests/")]
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", installed, wheel]
    subprocess.run(pip, check=True, capture_output=True)
    environment = {**os.environ, "PYTHONPATH": str(installed)}
    where = [sys.executable, "-c", "from workbench.locations import RESOURCES; print(RESOURCES)"]
    assert Path(subprocess.check_output(where, cwd=tmp_path, env=environment, text=True).strip()).is_relative_to(
        installed
    )
    smoke = [sys.executable, ROOT / "packaging/smoke.py", installed / "bin" / "workbench"]
    reply = subprocess.run(smoke, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert reply.returncode == 0, reply.stderr
