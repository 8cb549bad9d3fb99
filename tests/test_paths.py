import pytest

from helpers.paths import work_file


@pytest.mark.parametrize("name", ["{home}/mine.csv", "../mine.csv", "a/../../mine.csv", "", "."])
def test_a_work_file_is_never_outside_work(name, tmp_path):
    with pytest.raises(ValueError, match="not inside work/"):
        work_file(name.format(home=tmp_path))
    assert not list(tmp_path.iterdir())


def test_a_link_does_not_lead_out_of_work(tmp_path):
    try:
        work_file("shop.csv").symlink_to(tmp_path / "mine.csv")
    except OSError:
        pytest.skip("This account may not make links.")
    with pytest.raises(ValueError, match="not inside work/"):
        work_file("shop.csv")


def test_a_work_file_may_be_in_a_folder_and_may_be_named_again(tmp_path):
    path = work_file("19/assistant.py")
    path.touch()
    assert work_file(path) == path == (tmp_path / "work/19/assistant.py").resolve()
