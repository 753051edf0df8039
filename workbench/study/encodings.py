"""Which of a study's files were read in an assumed encoding."""

from __future__ import annotations

from contextlib import suppress

from workbench import files
from workbench.study.model import Study


def encoding_notices(study: Study) -> tuple[str, ...]:
    """A sentence for each file of a saved study that is not Unicode."""
    notices = []
    for source in study.sources:
        if study.path and not source.text.isascii():
            with suppress(OSError):
                if assumed := files.decoded((study.path.parent / source.name).read_bytes()).assumed:
                    notices.append(f"{source.name}: {files.assumption(assumed)} If signs look wrong, save it as UTF-8.")
    return tuple(notices)
