import random

import pytest

from workbench.editing.yaml_text.rereading import outline_again
from workbench.editing.yaml_text.syntax import outline

TEXT = """\
# Heading
format: 1
variables:
  x: {range: [0, 1]}  # first
  empty:
  "y":
    range:
    - 0
    - 2
  z: 'σ
    😀'

constraints:
  a: x *
    y < 1
  b: |+
    x <= 1

  # about c
  c:
    text: >
      Words
    assert: x < 2
  d: x < 3
  e: x < 4
cost: x"""
PIECES = [
    "",
    "",
    "q",
    " ",
    "  ",
    "\n",
    "\n  ",
    "\n  k: v",
    "  a: 1\n",
    ": ",
    "#",
    "'",
    '"',
    "[",
    "{",
    "|",
    "- ",
    "? ",
    "!t ",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_reading_only_the_touched_entries_agrees_with_reading_everything(newline):
    chance, shortcuts = random.Random(5), 0
    old = TEXT.replace("\n", newline)
    root = outline(old)
    for _ in range(1000):
        start = chance.randrange(len(old) + 1)
        typed = "".join(chance.choices(PIECES, k=chance.randint(1, 2))).replace("\n", newline)
        new = old[:start] + typed + old[start + chance.choice([0, 0, 1, 2, 11, 30]) :]
        if quick := outline_again(old, root, new):
            shortcuts += 1
            assert quick == outline(new), new
    assert shortcuts > 150
