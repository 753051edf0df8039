"""A study in a real git repository, on whose branches colleagues decide."""

import os
import subprocess

from tests.workspace.governed import SHELF
from workbench.ledger.signing.keys import KEY_VARIABLE, new_signer, write_key
from workbench.study.changes import parse_change
from workbench.workspace.workspace import Workspace

STUDY = SHELF + "unchecked:\n  safe: {text: No sharp edge., severity: advisory}\n"


def relax(workspace, text, by="Ann"):
    change = parse_change(workspace.snapshot.study, text)
    return workspace.relax([change], reason=f"Agreed: {text}", by=by, partial=True)


class Repository:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder / "repository", monkeypatch
        self.folder.mkdir()
        self.study, self.audit = self.folder / "shelf.yaml", self.folder / "shelf.audit.jsonl"
        self.study.write_text(STUDY)
        self.git("init", "-b", "main")
        self.commit()

    def git(self, *words, check=True):
        alone = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *words]
        done = subprocess.run(command, cwd=self.folder, env=alone, capture_output=True, text=True, check=False)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")

    def on(self, branch, *work):
        """Relax by each text, or call each function with the workspace, and commit. Gives the file's lines."""
        if self.git("checkout", branch, check=False).returncode:
            self.git("checkout", "-b", branch, "main")
        with Workspace.open(self.study) as workspace:
            for each in work:
                relax(workspace, each, branch.title()) if isinstance(each, str) else each(workspace)
        self.commit()
        return self.audit.read_bytes().splitlines()

    def conflict(self, into, other):
        self.git("checkout", into)
        assert self.git("merge", other, check=False).returncode == 1

    def sign_as(self, name):
        signer, path = new_signer(name), self.folder.parent / f"{name}.key"
        write_key(path, signer)
        self._monkeypatch.setenv(KEY_VARIABLE, str(path))
        return signer.key

    def open(self):
        return Workspace.open(self.study, read_only=True)

    def standings(self):
        return {each.decision: each.standing for each in self.open().snapshot.overrides}

    def value(self, name):
        return self.open().snapshot.study.parameters[name].value
