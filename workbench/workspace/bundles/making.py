"""Making a review bundle: the study, its includes, its audit file, certificates for its paradoxes, and notes."""

from __future__ import annotations

import io
import json
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from workbench.ledger.audit_file.chain import follow
from workbench.ledger.teams.dossier import Dossier, dossier_of
from workbench.ledger.teams.team_file import team_path
from workbench.ledger.times import now, stamp
from workbench.ledger.tools import tool_file_names
from workbench.loop.search import DesignSearch
from workbench.proofs.certificate import dumps
from workbench.solver.certification import certify
from workbench.solver.watch import Clock, Progress, Watch
from workbench.storing import to_json
from workbench.study.model import Study
from workbench.workspace.bundles.checks import paradoxes
from workbench.workspace.bundles.file import MAX_BYTES, MAX_MEMBERS, Bundle, BundledCertificate, Manifest, hashes_of
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.person import usual_name
from workbench.workspace.review import notes
from workbench.workspace.review.recording import Recording
from workbench.workspace.workspace import Workspace

PROVING_SECONDS = 60.0
MOST_CERTIFICATES = 200
_NOTES = "notes.json"
_PRIVATE_KEY = re.compile(rb'"(private|sealed)"\s*:\s*"[0-9a-fA-F]{64}|-----BEGIN [A-Z ]*PRIVATE KEY')
_UNWATCHED = Watch()


def make_bundle(
    workspace: Workspace,
    time_limit: float = PROVING_SECONDS,
    watch: Watch = _UNWATCHED,
    *,
    team: bool = False,
    simulators: bool = False,
) -> Bundle:
    """Writes nothing. A paradox that cannot be certified in the time is left without, and verifying says so."""
    study, path = workspace.snapshot.written, workspace.audit_path
    audit = path.read_bytes() if path and path.exists() else b""
    contents = follow(io.BytesIO(audit), every_signature=True)
    if contents.fault and not contents.torn:
        raise WorkspaceError(f"{path}, line {contents.fault.line}: {contents.fault.cause}. No bundle was made.")
    recording = Recording(contents.records, study)
    dossier = dossier_of(study.path) if team else None
    depth = max(source.name.split("/").count("..") for source in study.sources)
    depth = max(depth, dossier.study.count("/") if dossier else 0)
    places = _places(study, depth)
    members = _carried(study, depth, dossier, simulators)
    members |= {places[source.name]: source.text.encode() for source in study.sources}
    audit_member = str(PurePosixPath(places[study.sources[0].name]).with_suffix(".audit.jsonl"))
    members[audit_member] = audit.removesuffix(contents.torn)
    proofs = []
    for number, (record, text) in enumerate(_prove(recording, time_limit, watch), 1):
        proofs.append(BundledCertificate(f"certificates/{number}.json", record))
        members[proofs[-1].member] = text.encode()
    if watch.cancelled():
        raise WorkspaceError("The bundle was cancelled, and nothing was written.")
    manifest = Manifest(
        by=usual_name(),
        at=stamp(now()),
        sources=tuple(places.items()),
        audit=audit_member,
        head=contents.head,
        proofs=tuple(proofs),
        notes=_NOTES,
        hashes=hashes_of(members),
    )
    return with_notes(Bundle(manifest, members), notes.notes_of(recording, (), removed=True))


def with_notes(bundle: Bundle, carried: Sequence[notes.ReviewNote]) -> Bundle:
    """The same bundle with these notes, to send back. Its audit file, and so its head, stay as they are."""
    member = {bundle.manifest.notes: json.dumps([to_json(note) for note in carried], indent=2).encode()}
    manifest = replace(bundle.manifest, hashes={**bundle.manifest.hashes, **hashes_of(member)})
    return Bundle(manifest, {**bundle.members, **member})


def _carried(study: Study, depth: int, dossier: Dossier | None, simulators: bool) -> dict[str, bytes]:
    """The team's and the simulators' files. Nothing is taken from above the folder that the bundle mirrors."""
    if study.path is None:
        return {}
    folder = study.path.resolve().parent
    top = (folder, *folder.parents)[min(depth, len(folder.parents))]
    paths = [team_path(dossier.root), *dossier.document_files()] if dossier else []
    for simulator in study.simulators.values() if simulators else ():
        names = (name for name in tool_file_names(study, simulator) if not Path(name).is_absolute())
        paths += [Path(os.path.normpath(folder / name)) for name in names]
    inside = [
        p for p in dict.fromkeys(paths) if p.is_relative_to(top) and p.resolve().is_relative_to(top) and p.is_file()
    ]
    if len(inside) > MAX_MEMBERS - MOST_CERTIFICATES - len(study.sources) - 3:
        raise WorkspaceError(f"With the team's and the simulators' files, it would hold over {MAX_MEMBERS:,} files.")
    if sum(path.stat().st_size for path in inside) > MAX_BYTES:
        raise WorkspaceError(f"The team's and the simulators' files are over the limit of {MAX_BYTES // 1_000_000} MB.")
    carried = {}
    for path in inside:
        content = path.read_bytes()
        if _PRIVATE_KEY.search(content.replace(b"\0", b"")):
            raise WorkspaceError(f"{path} holds a private key, which must stay with its owner. No bundle was made.")
        carried[f"study/{path.relative_to(top).as_posix()}"] = content
    return carried


def _places(study: Study, depth: int) -> Mapping[str, str]:
    """Members laid out as the files are, so that an unpacked bundle is a working study."""
    above = ("folder",) * depth + (study.path.resolve().parent.parts[1:] if study.path else ())
    folder = posixpath.join("study", *above[len(above) - depth :])
    return {source.name: posixpath.normpath(posixpath.join(folder, source.name)) for source in study.sources}


def _prove(recording: Recording, time_limit: float, watch: Watch) -> Iterator[tuple[int, str]]:
    clock = Clock(time_limit, watch)
    claims = [(claim.record, claim.study, claim.conflicts) for claim in paradoxes(recording)]
    last = recording.snapshot(-1)
    if last.analysis is None:
        watch.report(Progress("Solving"))
        analysis = DesignSearch(last.study, time_limit=time_limit / 4, watch=watch).analyse()
        if analysis.verdict == "paradox":
            claims.append((0, last.study, analysis.conflicts))
    # Every paradox gets one certificate, the latest first, before any gets a second.
    wanted = [
        (rank, record, study, conflict)
        for record, study, conflicts in reversed(claims)
        for rank, conflict in enumerate(conflicts or (study.blocking,))
    ]
    wanted = sorted(wanted, key=lambda item: item[0])[:MOST_CERTIFICATES]
    for done, (_, record, study, conflict) in enumerate(wanted):
        if clock.remaining <= 0 or watch.cancelled():
            return
        watch.report(Progress("Writing the certificates", done / len(wanted)))
        share = clock.remaining / min(3, len(wanted) - done)
        if certificate := watch.compute(certify, study, share, constraints=conflict, watch=watch):
            yield record, dumps(certificate)
