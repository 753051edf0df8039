"""One word means one thing."""

import re
from collections import defaultdict
from pathlib import Path

import workbench


def test_no_public_class_name_is_defined_twice():
    package = Path(workbench.__file__).parent
    homes = defaultdict(list)
    for module in package.rglob("*.py"):
        for name in re.findall(r"^class ([A-Z]\w*)", module.read_text(encoding="utf-8"), re.MULTILINE):
            homes[name].append(module.relative_to(package).as_posix())
    assert homes["Study"] == ["study/model.py"]
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
