"""The review bundle's file: a ZIP archive with a manifest. It is read into memory, and never unpacked or run."""

from __future__ import annotations

import hashlib
import io
import json
import struct
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from workbench.formats import NewerFormat, check_format
from workbench.ledger.times import stamp
from workbench.overwriting import write_output
from workbench.storing import from_json, to_json
from workbench.workspace.errors import WorkspaceError

SUFFIX = ".wbreview"
FORMAT = 1
MAX_BYTES = 200_000_000
"""Of the file, and of all that it holds once unpacked."""
MAX_MEMBERS = 1_000
_MANIFEST = "manifest.json"
_KIND = "caaf-workbench review bundle"
_MAX_MANIFEST_BYTES = 1_000_000
_MALFORMED = (ArithmeticError, EOFError, LookupError, RuntimeError, TypeError, ValueError)


class BundleError(WorkspaceError):
    """The file cannot be read as a bundle at all."""


@dataclass(frozen=True, slots=True)
class BundledCertificate:
    member: str
    record: int
    """It proves a paradox in the study as it stood after this record or, for 0, as it was bundled."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    by: str
    at: str
    sources: tuple[tuple[str, str], ...]
    """The name by which the study knows each of its files, and the member that holds it. Its own is first."""
    audit: str
    head: str
    proofs: tuple[BundledCertificate, ...]
    notes: str
    hashes: Mapping[str, str]
    """The SHA-256 of every other member."""


@dataclass(frozen=True, slots=True)
class Bundle:
    manifest: Manifest
    members: Mapping[str, bytes]


def hashes_of(members: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}


def require_suffix(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise BundleError(f"A review bundle's name ends in {SUFFIX}, and {path.name or path} does not.")


def write_bundle(bundle: Bundle, path: Path) -> None:
    require_suffix(path)
    if sum(map(len, bundle.members.values())) > MAX_BYTES - _MAX_MANIFEST_BYTES:
        raise _too_large(path)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = {"kind": _KIND, "format": FORMAT, "contents": to_json(bundle.manifest)}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=2))
        for name, content in bundle.members.items():
            archive.writestr(name, content)
    write_output(path, stream.getvalue())


def read_bundle(path: Path) -> Bundle:
    """Read it within the limits. Whether its contents are what the manifest says is for `checks`."""
    if not path.is_file():
        raise BundleError(f"There is no bundle at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise _too_large(path)
    content = path.read_bytes()
    try:
        members = _members(content, path)
        top = json.loads(members.pop(_MANIFEST)[:_MAX_MANIFEST_BYTES])
        if top["kind"] != _KIND:
            raise ValueError
        manifest = from_json(Manifest, check_format(top, FORMAT)["contents"])
        return Bundle(replace(manifest, at=stamp(datetime.fromisoformat(manifest.at))), members)
    except NewerFormat as error:
        raise BundleError(f"{path} cannot be read: {error}.") from None
    except BundleError:
        raise
    except (zipfile.BadZipFile, zlib.error, struct.error, *_MALFORMED):
        raise BundleError(f"{path} is not a review bundle, or is damaged. Ask for another copy.") from None


def _members(content: bytes, path: Path) -> dict[str, bytes]:
    # Opening an archive parses its whole index, so the number of entries is limited first.
    if content.count(b"PK\x01\x02") > MAX_MEMBERS:
        raise BundleError(f"{path} holds more than the limit of {MAX_MEMBERS:,} files.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > MAX_BYTES:
            raise _too_large(path)
        members = {}
        for entry in entries:
            if entry.filename in members or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError
            with archive.open(entry) as stream:
                # A read with a size inflates no more than that, whatever the data would grow to.
                members[entry.filename] = stream.read(entry.file_size + 1)
        return members


def _too_large(path: Path) -> BundleError:
    return BundleError(f"{path} is over the limit for a bundle, which is {MAX_BYTES // 1_000_000} MB unpacked.")
