import codecs
import errno
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench import files
from workbench.files import ENCODINGS, decoded, write_atomically

TEXT = "5 µm ± 2 % at 20 °C – 3 €\r\n"


@pytest.mark.parametrize(
    ("mark", "encoding", "assumed"),
    [
        (b"", "utf-8", ""),
        (codecs.BOM_UTF8, "utf-8", ""),
        (codecs.BOM_UTF16_LE, "utf-16-le", ""),
        (codecs.BOM_UTF16_BE, "utf-16-be", ""),
        (b"", "cp1252", "Windows-1252"),
    ],
)
def test_text_is_read_and_written_back_as_it_was_stored(mark, encoding, assumed):
    read = decoded(content := mark + TEXT.encode(encoding))
    assert (read.text, read.assumed, read.encode(TEXT)) == (TEXT, assumed, content)


@pytest.mark.parametrize("content", [b"", codecs.BOM_UTF8])
def test_an_empty_file_is_empty_text(content, caplog):
    assert (decoded(content).text, caplog.text) == ("", "")


def test_a_declared_encoding_is_no_assumption_and_a_mark_outranks_it():
    read = decoded("Масса".encode("cp1251"), "windows-1251")
    assert (read.text, read.assumed) == ("Масса", "")
    assert decoded("Масса".encode("utf-8-sig"), "windows-1251").text == "Масса"


def test_bytes_that_windows_1252_lacks_are_kept_and_said_to_be_assumed():
    read = decoded(content := "温度、質量".encode("cp932"))
    assert (read.assumed, read.encode(read.text)) == ("ISO-8859-1", content)


def test_every_offered_encoding_exists():
    assert all(codecs.lookup(name) for name in ENCODINGS)


@pytest.mark.parametrize("refusal", [None, errno.ENOTSUP, errno.EIO])
def test_macos_is_asked_to_flush_the_drive_and_only_a_missing_call_is_forgiven(tmp_path, monkeypatch, refusal):
    def fcntl(descriptor, command):
        asked.append((command, path.read_bytes()))
        if refusal:
            raise OSError(refusal, "refused")

    asked, path = [], tmp_path / "s.yaml"
    path.write_bytes(b"old")
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=51))
    if refusal == errno.EIO:
        with pytest.raises(OSError, match="refused"):
            write_atomically(path, b"new")
    else:
        write_atomically(path, b"new")
    assert (asked[0], path.read_bytes()) == ((51, b"old"), b"old" if refusal == errno.EIO else b"new")


@pytest.mark.parametrize("holds", [2, 100])
def test_windows_waits_for_a_program_that_holds_the_file_then_names_the_cause(tmp_path, monkeypatch, holds):
    def replace(source, target):
        if len(pauses) < holds:
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    pauses, real, path = [], Path.replace, tmp_path / "s.yaml"
    path.write_bytes(b"old")
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=pauses.append))
    monkeypatch.setattr(Path, "replace", replace)
    if holds == 2:
        write_atomically(path, b"new")
    else:
        with pytest.raises(PermissionError, match="Another program has it open"):
            write_atomically(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"new" if holds == 2 else b"old")
