"""Assessing a bundle's sign-off by the team's and the simulators' files that it carries.

All is read from memory. No tool is run or trusted, and the team is not remembered as one that this computer knows.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from workbench.ledger.audit_file.records import Record
from workbench.ledger.entries import EVIDENCE, SIGN_OFF, Evidence, SignOff, content_of
from workbench.ledger.errors import LedgerError
from workbench.ledger.items import Item, Items
from workbench.ledger.signing.keys import fingerprint
from workbench.ledger.teams.documents import parse_json
from workbench.ledger.teams.dossier import Dossier
from workbench.ledger.teams.team_file import team_from, team_path
from workbench.ledger.times import show_time
from workbench.ledger.tools import MISSING, ToolHashes, content_item
from workbench.study.model import Simulator, Study
from workbench.wording import capitalised, listed, some_clauses
from workbench.workspace.bundles.checks import BundleCheck
from workbench.workspace.bundles.file import Bundle
from workbench.workspace.review.recording import Recording
from workbench.workspace.signoff.obligations import summarise_recorded
from workbench.workspace.team.standing import Governance


class _BundledDossier(Dossier):
    def __init__(self, members: Mapping[str, bytes], root: Path, study: str) -> None:
        self._members = members
        super().__init__(root, team_from(self._load(team_path(root)), "The bundle's team file"), study)

    def _paths(self, pattern: str) -> list[Path]:
        paths = (Path(name) for name in self._members if name == Path(name).as_posix())
        return [path for path in paths if path.parent == self.folder and fnmatchcase(path.name, pattern)]

    def _load(self, path: Path) -> object:
        return parse_json(self._members.get(path.as_posix(), b""), path.name)


class _BundledTools(ToolHashes):
    """A file that the bundle carries is hashed. Any other, and each tool's program, is taken as last recorded."""

    def __init__(self, members: Mapping[str, bytes], folder: str, recorded: Items) -> None:
        self._members, self._folder, self._recorded = members, folder, recorded
        self.absent: set[str] = set()

    def files(self, study: Study, simulator: Simulator) -> dict[str, Item]:
        declared, found = (simulator.template, simulator.fmu, *simulator.files), {}
        for name in filter(None, (*declared, *simulator.command)):
            content = self._members.get(posixpath.normpath(posixpath.join(self._folder, name)))
            if content is not None:
                found[f"file:{name}"] = content_item(content)
            elif name in declared or f"file:{name}" in self._recorded:
                found[f"file:{name}"] = self._recorded.get(f"file:{name}", MISSING)
                self.absent.add(name)
        return found

    def version(self, study: Study, simulator: Simulator) -> Item:
        return self._recorded.get(f"tool:{simulator.name}", MISSING)


def check_sign_off(bundle: Bundle, recording: Recording) -> list[BundleCheck]:
    """The team, if the bundle carries one, and each person's latest sign-off, by the rules of `workbench status`."""
    try:
        return list(_checks(bundle, recording))
    except LedgerError as error:
        return [BundleCheck("Sign-off", "fail", str(error))]


def _checks(bundle: Bundle, recording: Recording) -> Iterator[BundleCheck]:
    place, records = PurePosixPath(bundle.manifest.sources[0][1]), recording.records
    root = next((up for up in place.parents if team_path(Path(up)).as_posix() in bundle.members), None)
    signed = [content_of(SignOff, record) for record in records if record.kind == SIGN_OFF]
    if root is None and not signed:
        return
    if root is None and "study:release" in signed[-1].items:
        yield BundleCheck("Sign-off", "warn", "It rests on a team's release. Ask for a bundle with the team's files.")
        return
    snapshot = recording.snapshot(-1)
    dossier = _BundledDossier(bundle.members, Path(root), place.relative_to(root).as_posix()) if root else None
    released = dossier.latest.proposal.body.contents if dossier and dossier.latest.proposal else {}
    recorded = {**released, **_recorded(records)} if snapshot.study.simulators else {}
    tools = _BundledTools(bundle.members, str(place.parent), recorded)
    governance = Governance(dossier, snapshot.written, tools) if dossier else None
    if governance:
        team = f"{governance.team.name}, with the fingerprint {fingerprint(governance.team.id)}"
        advice = "Compare the fingerprint with the administrator's."
        detail = f"{team}. {capitalised(governance.release_note)}. {advice}"
        yield BundleCheck("Team", "pass" if governance.release_state == "released" else "warn", detail)
    summary = summarise_recorded(records, snapshot, governance, tools)
    for signature in summary.signatures:
        record = signature.record
        key = f"with the key {fingerprint(record.key)}" if record.key else "with no key"
        who = f"{record.by} signed off on {show_time(record.time)}, {key}"
        if signature.fresh:
            stated = "".join(f" {line.removesuffix('.')}." for line in summary.caveats)
            yield BundleCheck("Sign-off", "pass", f"{who}. It holds for the bundled files.{stated}")
        else:
            yield BundleCheck("Sign-off", "warn", f"{who}. It is stale: {some_clauses(signature.stale_because)}.")
    if not signed:
        yield BundleCheck("Sign-off", "warn", "Nobody has signed the design off.")
    if snapshot.study.simulators:
        absent = f", and so are files that the bundle lacks: {listed(sorted(tools.absent))}" if tools.absent else ""
        yield BundleCheck("Simulators", "warn", f"Their programs and results are taken as recorded{absent}.")


def _recorded(records: Sequence[Record]) -> Items:
    found: dict[str, Item] = {}
    for record in records:
        if record.kind == EVIDENCE:
            found |= content_of(Evidence, record).items
    return found
