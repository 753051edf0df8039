"""Making a review bundle: the study, its includes, its audit file, certificates for its paradoxes, and notes."""

from __future__ import annotations

import io
import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from workbench.ledger.chain import follow
from workbench.ledger.times import now, stamp
from workbench.loop.search import Search
from workbench.proofs.certificate import dumps
from workbench.solver.certification import certify
from workbench.solver.watch import Clock, Progress, Watch
from workbench.study.model import Study
from workbench.workspace import notes
from workbench.workspace.bundle_checks import paradoxes
from workbench.workspace.bundle_file import Bundle, Manifest, Proof, hashes_of
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.person import usual_name
from workbench.workspace.recording import Recording
from workbench.workspace.workspace import Workspace

PROVING_SECONDS = 60.0
MOST_CERTIFICATES = 200
_NOTES = "notes.json"
_UNWATCHED = Watch()


def make_bundle(workspace: Workspace, time_limit: float = PROVING_SECONDS, watch: Watch = _UNWATCHED) -> Bundle:
    """Writes nothing. A paradox that cannot be certified in the time is left without, and verifying says so."""
    study, path = workspace.snapshot.written, workspace.audit_path
    audit = path.read_bytes() if path and path.exists() else b""
    contents = follow(io.BytesIO(audit), every_signature=True)
    if contents.fault and not contents.torn:
        raise WorkspaceError(f"{path}, line {contents.fault.line}: {contents.fault.cause}. No bundle was made.")
    recording = Recording(contents.records, study)
    places = _places(study)
    members = {places[source.name]: source.text.encode() for source in study.sources}
    audit_member = str(PurePosixPath(places[study.sources[0].name]).with_suffix(".audit.jsonl"))
    members[audit_member] = audit.removesuffix(contents.torn)
    proofs = []
    for number, (record, text) in enumerate(_prove(recording, time_limit, watch), 1):
        proofs.append(Proof(f"certificates/{number}.json", record))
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


def with_notes(bundle: Bundle, carried: Sequence[notes.Note]) -> Bundle:
    """The same bundle with these notes, to send back. Its audit file, and so its head, stay as they are."""
    member = {bundle.manifest.notes: json.dumps([notes.to_json(note) for note in carried], indent=2).encode()}
    manifest = replace(bundle.manifest, hashes={**bundle.manifest.hashes, **hashes_of(member)})
    return Bundle(manifest, {**bundle.members, **member})


def _places(study: Study) -> Mapping[str, str]:
    """Members laid out as the files are, so that an unpacked bundle is a working study."""
    depth = max(source.name.split("/").count("..") for source in study.sources)
    above = ("folder",) * depth + (study.path.resolve().parent.parts[1:] if study.path else ())
    folder = posixpath.join("study", *above[len(above) - depth :])
    return {source.name: posixpath.normpath(posixpath.join(folder, source.name)) for source in study.sources}


def _prove(recording: Recording, time_limit: float, watch: Watch) -> Iterator[tuple[int, str]]:
    clock = Clock(time_limit, watch)
    claims = [(claim.record, claim.study, claim.conflicts) for claim in paradoxes(recording)]
    last = recording.snapshot(-1)
    if last.analysis is None:
        watch.report(Progress("Solving"))
        analysis = Search(last.study, time_limit=time_limit / 4, watch=watch).analyse()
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
