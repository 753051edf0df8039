"""Verifying a recording: its files' hashes, its chain of records, its certificates and its designs."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.ledger.audit_file.chain import follow, vouched_for
from workbench.ledger.audit_file.records import START, Record
from workbench.ledger.signing.keys import fingerprint
from workbench.proofs.certificate import CertificateError, loads
from workbench.proofs.checker import check
from workbench.solver.watch import Clock, TimeUp
from workbench.study.assertions import accepts
from workbench.study.model import Study
from workbench.wording import listed
from workbench.workspace.bundles.file import Bundle, BundledCertificate, hashes_of
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.review.recording import Recording


@dataclass(frozen=True, slots=True)
class BundleCheck:
    subject: str
    result: Literal["pass", "warn", "fail"]
    """`warn` is for what could not be shown either way."""
    detail: str
    unfinished: bool = False


@dataclass(frozen=True, slots=True)
class Paradox:
    record: int
    study: Study
    conflicts: tuple[tuple[str, ...], ...]


def paradoxes(recording: Recording) -> list[Paradox]:
    """Each study that the record calls a paradox, once."""
    found: list[Paradox] = []
    for index, frame in enumerate(recording.replay.frames):
        if frame.kind == "verdict":
            state = recording.replay[index]
            if state.analysis and state.analysis.verdict == "paradox" and all(p.study != state.study for p in found):
                found.append(Paradox(frame.record, state.study, state.analysis.conflicts))
    return found


def check_files(bundle: Bundle) -> BundleCheck:
    manifest, found = bundle.manifest, hashes_of(bundle.members)
    named = [*(member for _, member in manifest.sources), manifest.audit, manifest.notes]
    named += [*(proof.member for proof in manifest.proofs), *manifest.hashes]
    faults = [f"{name} is missing" for name in dict.fromkeys(named) if name not in found]
    for name, value in found.items():
        if manifest.hashes.get(name) != value:
            faults.append(f"{name} has been {'changed' if name in manifest.hashes else 'added'}")
    if faults or not manifest.sources:
        return BundleCheck("Files", "fail", f"{listed(faults) or 'The study is missing'}.")
    return BundleCheck("Files", "pass", f"All {len(found)} match their hashes in the manifest.")


def check_chain(content: bytes, head: str | None) -> tuple[BundleCheck, tuple[Record, ...]]:
    """Every hash and signature. A bundle's file must end at the `head` in its manifest."""
    contents = follow(io.BytesIO(content), every_signature=True)
    records, fault = contents.records, contents.fault
    if fault and (head is not None or not contents.torn):
        return BundleCheck(
            "Audit file", "fail", f"Line {fault.line}: record {len(records) + 1} is bad: {fault.cause}."
        ), ()
    if head not in (None, contents.head):
        return BundleCheck(
            "Audit file", "fail", "It does not end at the manifest's head: it was cut short or replaced."
        ), ()
    signers = Counter(record.key for record in records if record.key)
    lines = [f"The chain of {len(records):,} records is intact." if records else "Nothing has been recorded."]
    lines += [f"The key {fingerprint(key)} signed {count:,}." for key, count in signers.items()]
    lines += ["An unfinished last line is ignored."] if contents.torn else []
    return BundleCheck("Audit file", "warn" if contents.torn else "pass", " ".join(lines)), records


def check_head(records: Sequence[Record], head: str) -> BundleCheck:
    """Against a hash that came by another way, which alone reveals a record that was rewritten whole."""
    if not re.fullmatch(r"[0-9a-f]{12,64}", head := head.strip().lower()):
        raise WorkspaceError("An audit hash is 64 hexadecimal digits, or at least the first 12 of them.")
    hashes = [START, *(record.hash for record in records)]
    number = next((number for number, known in enumerate(hashes) if known.startswith(head)), None)
    if number is None:
        return BundleCheck("Head", "fail", "No record has the given hash: the record was cut short or rewritten.")
    if number < len(records):
        others = " or on another branch" * (vouched_for(records, number) < number)
        return BundleCheck(
            "Head", "warn", f"The given hash is record {number}'s, and vouches for nothing after it{others}."
        )
    return BundleCheck("Head", "pass", "The record ends at the given hash.")


def check_study(recording: Recording) -> BundleCheck:
    if recording.stops[-1].kind == "unrecorded":
        return BundleCheck(
            "Study", "warn", f"{recording.stops[-1].sentence} The record does not vouch for this version."
        )
    return BundleCheck("Study", "pass", "Its files are the last version in the record.")


def check_certificates(bundle: Bundle, recording: Recording, clock: Clock) -> Iterator[BundleCheck]:
    frames = {frame.record: index for index, frame in enumerate(recording.replay.frames)}
    proved = set()
    for proof in bundle.manifest.proofs:
        if proof.record and proof.record not in frames:
            yield BundleCheck(
                "Certificate", "fail", f"{proof.member} names record {proof.record}, which is not a state."
            )
            continue
        state = recording.replay[frames[proof.record]] if proof.record else recording.snapshot(-1)
        yield _check_certificate(bundle, proof, state.study, clock)
        proved.add(proof.record)
    for paradox in paradoxes(recording):
        if paradox.record not in proved:
            yield BundleCheck(
                "Certificate", "warn", f"The paradox at record {paradox.record} comes with no certificate."
            )


def check_designs(recording: Recording) -> Iterator[BundleCheck]:
    """Each design that the record accepts, judged again by every blocking constraint that needs no simulator."""
    checked, simulated = 0, False
    for index, frame in enumerate(recording.replay.frames):
        if frame.kind == "step" and recording.records[frame.record - 1].data.get("outcome") == "converged":
            state = recording.replay[index]
            computed = [name for name in state.study.blocking if not state.study.needs_simulator(name)]
            if not accepts(state.study, state.run.design, computed):
                yield BundleCheck("Designs", "fail", f"The design accepted at record {frame.record} does not pass.")
                return
            checked, simulated = checked + 1, simulated or len(computed) < len(state.study.blocking)
    if checked:
        detail = "The converged design passes" if checked == 1 else f"All {checked} converged designs pass"
        but = ", but simulators' results are taken as recorded" if simulated else ""
        yield BundleCheck("Designs", "warn" if simulated else "pass", f"{detail} when checked again{but}.")


def _check_certificate(bundle: Bundle, proof: BundledCertificate, study: Study, clock: Clock) -> BundleCheck:
    where = f"at record {proof.record}" if proof.record else "as bundled"
    try:
        clock.check()
        certificate = loads(bundle.members[proof.member].decode(errors="replace"))
        check(study, certificate, clock.check)
    except CertificateError as error:
        return BundleCheck(
            "Certificate", "fail", f"{proof.member} does not prove a paradox in the study {where}: {error}."
        )
    except TimeUp:
        return BundleCheck(
            "Certificate", "warn", f"{proof.member} was not checked in the time allowed.", unfinished=True
        )
    return BundleCheck(
        "Certificate", "pass", f"Proved for the study {where}: no design meets {listed(certificate.constraints)}."
    )
