"""A small study, and a team in which the tests can act as each member in turn."""

from workbench.ledger.signing.keys import KEY_VARIABLE, new_signer, write_key
from workbench.study.reader import load
from workbench.workspace.team import governance
from workbench.workspace.team.members import create_team, set_member

SHELF = """\
format: 1
title: Shelf
parameters:
  least: {value: 6 mm, negotiable: [1, 6], owner: Strength}
  most: {value: 4 mm, negotiable: [4, 9], owner: Product}
  widest: 80 mm
variables:
  depth: {unit: mm, range: [1, 10]}
  width: {unit: mm, range: [10, 90]}
constraints:
  strong: {assert: depth >= least, text: It carries the load.}
  light: {assert: depth <= most, text: One person can lift it.}
  fits: {assert: width <= widest, text: It fits the alcove.}
examples:
  too_thin: {kind: poison, constraint: strong, values: {depth: 2 mm}}
"""
MEMBERS = {
    "Expert": (["expert"], []),
    "Auditor": (["compliance"], ["Product"]),
    "Engineer": (["engineer"], []),
}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


class Office:
    def __init__(self, folder, monkeypatch):
        self._keys, self._monkeypatch = folder / "keys", monkeypatch
        self.folder = folder / "studies"
        self.folder.mkdir()
        self.path = self.folder / "shelf.yaml"
        self.path.write_text(SHELF)
        self.signers = {}

    @property
    def study(self):
        return load(self.path)

    @property
    def document_files(self):
        return self.folder / "workbench-team" / "studies" / "shelf.yaml"

    def key_of(self, who):
        if who not in self.signers:
            self.signers[who] = new_signer(who)
            write_key(self._keys / who, self.signers[who])
        return self.signers[who].key

    def act_as(self, who):
        self.key_of(who)
        self._monkeypatch.setenv(KEY_VARIABLE, str(self._keys / who))
        return self.study

    def hire(self, name, roles, owns=(), key=None):
        self.act_as("Administrator")
        set_member(self.folder, name, self.key_of(key or name), roles, owns)

    def found(self):
        self.act_as("Administrator")
        create_team(self.folder, "Furniture")
        for name, (roles, owns) in MEMBERS.items():
            self.hire(name, roles, owns)
        return self

    def propose(self):
        return governance.propose(self.act_as("Expert"), "The agreed requirements").subject.id

    def approve(self, identifier, who="Auditor"):
        return governance.review(self.act_as(who), identifier, approved=True)

    def release(self):
        self.approve(self.propose())
        return governance.release(self.act_as("Administrator"))
