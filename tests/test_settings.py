import pytest
from conftest import ROOT, edit, files_in, flappylab, sets, settings_of

from flappylab.errors import FlappyError
from flappylab.game.course import make_course
from flappylab.settings.params import read_experiments


@pytest.mark.parametrize(
    ("name", "assignment", "message"),
    [
        ("q_mild", "episods=5", "episods: unknown key; did you mean episodes"),
        ("q_mild", "rewards.crush=5", "rewards.crush: unknown key; did you mean rewards.crash"),
        ("q_mild", "gamma=0.5", "did you mean discount"),
        ("q_mild", "steps=5", "steps: applies only to"),
        ("q_mild", "epsilon.decay=0.5", "epsilon.decay: does not apply"),
        ("q_mild", "seeds=many", "seeds: should be a valid integer"),
        ("q_mild", "seeds=true", "seeds: should be a valid integer"),
        ("q_mild", "seeds=[1, 2]", "seeds: is a count"),
        ("q_mild", "seeds=0", "seeds: 0 is out of range; the nearest valid value is 1"),
        ("q_mild", "discount=1.5", "the nearest valid value is 1"),
        ("q_mild", "discount=.nan", "discount: should be a finite number"),
        ("q_mild", "rewards.crash=−1000", "Unicode minus, so type -1000"),
        ("q_mild", "penalise_last_flap=off", "write true or false"),
        ("q_mild", "episodes=1e10", "episodes: .* the nearest valid value is 5,000,000"),
        ("q_mild", "episodes=null", "there is no budget"),
        ("q_mild", "grid=[5]", "grid: a sweep lists two or more"),
        ("q_mild", "grid=[5, 0]", "grid: 0 is out of range"),
        ("q_mild", "episodes", "write KEY=VALUE"),
        ("dqn", "replay=1e8", "replay: too large for memory"),
        ("dqn", "double=true", "double: does not apply without a target network"),
        ("dqn", "episodes=5", "episodes: applies only to tabular"),
        ("dqn", "first_seed=[0, 1]", "first_seed: is one seed's number"),
        ("gym_dqn", "first_seed=1", "first_seed: applies only to pixels"),
        ("gym_dqn", "rewards.near=-1", "rewards.near: does not apply"),
        ("gym_dqn", "steps=1000", "the nearest is 1024"),
        ("gym_best", "replay=1000", "replay: applies only to pixels and gym"),
        ("gym_best", "minibatches=7", "minibatches: must divide games"),
    ],
)
def test_a_bad_setting_is_named_with_a_way_out(name, assignment, message):
    with pytest.raises(FlappyError, match=message):
        settings_of(name, assignment)


@pytest.mark.parametrize(("text", "value"), [("3e6", 3_000_000), ("3_000", 3000), ("010", 10)])
def test_numbers_are_read_as_dvc_reads_them(text, value):
    assert settings_of("q_mild", f"episodes={text}").episodes == value


def test_a_repeated_key_is_an_error(project):
    with pytest.raises(FlappyError, match="more than once"):
        settings_of("q_mild", "grid=2", "grid=3")
    edit(project / "params.yaml", "    grid: 5 ", "    grid: 4\n    grid: 5 ")
    with pytest.raises(FlappyError, match=r'line \d+: found duplicate key "grid"'):
        read_experiments(project / "params.yaml")


def test_a_file_with_a_bom_and_crlf_gives_the_same_settings(tmp_path):
    text = (ROOT / "params.yaml").read_text()
    (tmp_path / "params.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    clean, saved = (read_experiments(folder / "params.yaml") for folder in (ROOT, tmp_path))
    assert [e.points for e in clean.values()] == [e.points for e in saved.values()]


@pytest.mark.parametrize("text", ["", "# Every experiment's\n"])
def test_an_empty_file_is_refused(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(FlappyError, match="is empty"):
        read_experiments(tmp_path / "params.yaml")


@pytest.mark.parametrize("choice", ["4", "yes", "1.0"])
def test_only_a_seed_of_the_run_can_have_its_policy_in_git(project, choice):
    edit(project / "params.yaml", "policy_in_git: 0", f"policy_in_git: {choice}")
    with pytest.raises(FlappyError, match="write true, false or a seed from 0 to 3"):
        read_experiments(project / "params.yaml")


def test_a_later_format_is_refused(project):
    edit(project / "params.yaml", "format: 1", "format: 2")
    with pytest.raises(FlappyError, match="reads format 1"):
        read_experiments(project / "params.yaml")


def test_lists_make_a_grid():
    mild = read_experiments(ROOT / "params.yaml")["q_mild"]
    points = mild.with_overrides(["grid=[5, 10]", "rewards.pipe=[1, 2]"]).points
    assert {(p.grid, p.rewards.pipe) for p in points} == {(5, 1), (5, 2), (10, 1), (10, 2)}
    assert settings_of("gym_dqn", "hidden=[8, 4]").hidden == [8, 4]


def test_a_course_as_people_save_it(tmp_path):
    (path := tmp_path / "tops.txt").write_bytes(b"\xef\xbb\xbf80\r\n 221 \r\n1.0e2\r\n\r\n")
    assert make_course(path, range(80, 222)).tolist() == [80, 221, 100]


@pytest.mark.parametrize(
    ("tops", "message"),
    [("100\n222\n", "line 2: '222'"), ("100\n" * 9, "ran out after its 9"), ("", "no gap tops")],
)
def test_a_bad_course_leaves_the_earlier_run_untouched(project, tops, message):
    flappylab("train", "q_mild", *sets("seeds=1", "episodes=20"), cwd=project)
    before = files_in(project / "results")
    (project / "tops.txt").write_text(tops)
    options = sets("seeds=1", "episodes=20", "gap_tops=tops.txt")
    assert message in flappylab("train", "q_mild", *options, cwd=project, ok=False).stderr
    assert files_in(project / "results") == before
