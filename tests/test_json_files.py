import pytest

from workbench.formats import check_format
from workbench.json_files import reading_json, write_json


def test_any_text_comes_back_as_it_was_written(tmp_path):
    content = {"name": "Zoë 李", "path": "C:\\udcff\\\udcff"}
    write_json(path := tmp_path / "new" / "a.json", content)
    with reading_json(path, LookupError) as found:
        assert found == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_file_saved_by_a_windows_editor_opens(tmp_path, encoding):
    (path := tmp_path / "a.json").write_text('{"name": "Zoë"}', encoding)
    with reading_json(path, LookupError) as found:
        assert found == {"name": "Zoë"}


def test_advice_to_delete_a_damaged_file_is_not_given_for_a_newer_one(tmp_path):
    def refusal_of(content):
        write_json(path := tmp_path / "a.json", content)
        with (
            pytest.raises(RuntimeError, match=r"a\.json") as raised,
            reading_json(path, RuntimeError, "Delete it.") as found,
        ):
            check_format(found, 1)["name"]
        return str(raised.value)

    assert refusal_of({"format": 1}).endswith("the key 'name' is missing. Delete it.")
    assert refusal_of({"format": 2}).endswith("Update Workbench to read it.")
