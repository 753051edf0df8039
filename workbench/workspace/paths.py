"""Where a study's own files are."""

from pathlib import Path


def audit_path(study: Path) -> Path:
    """`NAME.audit.jsonl` beside `NAME.yaml`."""
    return study.with_name(f"{study.stem}.audit.jsonl")
