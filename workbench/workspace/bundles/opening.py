"""Opening a recording to review: a bundle, or an audit file alone. It is verified, and nothing in it is run."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from workbench.solver.watch import Clock, Watch
from workbench.study.errors import StudyError
from workbench.study.model import SourceFile
from workbench.study.reader import read_sources
from workbench.workspace.bundles import checks
from workbench.workspace.bundles.checks import BundleCheck
from workbench.workspace.bundles.file import MAX_BYTES, SUFFIX, Bundle, read_bundle
from workbench.workspace.bundles.sign_off import check_sign_off
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.review.notes import ReviewNote, notes_of, read_note
from workbench.workspace.review.recording import Recording

CHECKING_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class OpenedRecording:
    name: str
    recording: Recording
    """Empty if the files or the chain are damaged, since nothing in them can then be trusted."""
    checks: tuple[BundleCheck, ...] = ()
    bundle: Bundle | None = None
    carried: tuple[ReviewNote, ...] = ()

    @property
    def sound(self) -> bool:
        return all(check.result != "fail" for check in self.checks)

    def notes(self, removed: bool = False) -> tuple[ReviewNote, ...]:
        return notes_of(self.recording, self.recording.records, self.carried, removed)


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in (SUFFIX, ".jsonl")


def open_review(path: Path, time_limit: float = CHECKING_SECONDS, watch: Watch | None = None) -> OpenedRecording:
    """Raises WorkspaceError for a file that cannot be read at all. Any other fault is among the checks."""
    if path.suffix.lower() != ".jsonl":
        return verify_bundle(read_bundle(path), path.name, time_limit, watch)
    if not path.is_file():
        raise WorkspaceError(f"There is no audit file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise WorkspaceError(f"{path} is over the limit for a review, which is {MAX_BYTES // 1_000_000} MB.")
    chain, records = checks.check_chain(path.read_bytes(), None)
    recording = Recording(records)
    return OpenedRecording(path.name, recording, (chain, *checks.check_designs(recording)))


def open_sound_review(path: Path) -> OpenedRecording:
    review = open_review(path)
    if faults := [check.detail for check in review.checks if check.result == "fail"]:
        raise WorkspaceError(f"{path} does not verify. {' '.join(faults)}")
    return review


def verify_bundle(
    bundle: Bundle, name: str, time_limit: float = CHECKING_SECONDS, watch: Watch | None = None
) -> OpenedRecording:
    manifest, files = bundle.manifest, checks.check_files(bundle)
    if files.result == "fail":
        return OpenedRecording(name, Recording(()), (files,), bundle)
    chain, records = checks.check_chain(bundle.members[manifest.audit], manifest.head)
    if chain.result == "fail":
        return OpenedRecording(name, Recording(()), (files, chain), bundle)
    try:
        sources = [SourceFile(source, bundle.members[member].decode()) for source, member in manifest.sources]
        recording = Recording(records, read_sources(sources))
        carried = tuple(map(read_note, json.loads(bundle.members[manifest.notes])))
    except (StudyError, ValueError, TypeError, RecursionError) as error:
        return OpenedRecording(name, Recording(()), (files, chain, BundleCheck("Contents", "fail", str(error))), bundle)
    certificates = checks.check_certificates(bundle, recording, Clock(time_limit, watch))
    found = (files, chain, checks.check_study(recording), *certificates, *checks.check_designs(recording))
    return OpenedRecording(name, recording, (*found, *check_sign_off(bundle, recording)), bundle, carried)
