import codecs

import pytest

from workbench.files import ENCODINGS, decoded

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
