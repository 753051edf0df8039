from workbench.locations import BUNDLED_STUDIES

TEXT = "# Braking\n\nThe deceleration shall not exceed 3 m/s^2. Wear a belt. The speed should be above 20 km/h.\n"


def test_each_passage_is_listed_with_its_draft_and_nothing_is_written(run, tmp_path):
    (path := tmp_path / "rules.md").write_text(TEXT)
    words = ("compile", str(path), "--study", str(BUNDLED_STUDIES / "l3_degradation.yaml"))
    assert [(item["class"], item["assertion"], bool(item["doubts"])) for item in run(*words, "--json")["items"]] == [
        ("residual", None, False),
        ("hard", "deceleration <= 3 [m/s^2]", False),
        ("abstain", None, False),
        ("advisory", "target_speed > 20 [km/h]", True),
    ]
    assert "In words, line 3: Wear a belt." in run(*words)
    assert path.read_text() == TEXT and not list(tmp_path.glob("*.yaml"))


def test_a_file_that_cannot_be_read_is_bad_input(run, tmp_path):
    assert "absent.docx" in run("compile", str(tmp_path / "absent.docx"), code=2)
