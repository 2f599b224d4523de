import pytest
from conftest import ROOT, edit, experiments_in, files_in, flappylab, sets, settings_of

from flappylab.errors import FlappyError
from flappylab.game.course import make_course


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
        ("gym_dqn", "hidden=[]", "hidden: lists 0 values, but takes at least 1"),
        ("dqn", "replay=31", "replay: must hold a batch; use 32"),
        ("sarsa", "trainer=sarsa", "trainer: write FILE.py:FUNCTION"),
        ("sarsa", "env=Classic", "env: there is no Classic; did you mean flappylab/Classic-v0"),
        ("sarsa", "env_options.use_lidar=true", "env_options.use_lidar: not an option"),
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
        experiments_in(project)


def test_a_file_with_a_bom_and_crlf_gives_the_same_settings(tmp_path):
    text = (ROOT / "params.yaml").read_text()
    (tmp_path / "params.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    clean, saved = (experiments_in(folder) for folder in (ROOT, tmp_path))
    assert [e.points for e in clean.values()] == [e.points for e in saved.values()]


@pytest.mark.parametrize("text", ["", "# Every experiment's\n"])
def test_an_empty_file_is_refused(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(FlappyError, match="is empty"):
        experiments_in(tmp_path)


BOMB = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(10))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", BOMB, "aliases"),
        ("rewards: {pipe: 2, alive: 1, crash: -1000}", "rewards: &r {pipe: *r}", "aliases"),
        ("    grid: 5 ", "    grid:\xa05 ", r"line \d+: replace its no-break space"),
        ("    grid: 5 ", "\xa0   grid: 5 ", "no-break space"),
        ("  q_mild:", "  2024:", 'write "2024"'),
        ("  q_mild:", "  q_mild:\n    like: q_hrash", "like: there is no .* did you mean q_harsh"),
        ("  q_mild:", "  q_mild:\n    like: q_mild", "goes in a circle"),
        ("  q_mild:", "  q_mild:\n    like: gym_dqn", "move it under `gym:`"),
        ("  q_mild:", "  q_mild:\n    baseline: nothing", "baseline: name another experiment"),
        ("  dqn:", "  dqn:\n    policy_in_git: yes", "write true or false"),
        ("  q_mild:", "  q_mild:\n    rewards.crash: -5", "write `rewards: {crash: ...}`"),
        ("  q_mild:", "  q_mild:\n    lik: q_harsh", "did you mean like"),
        ("crash: -1000}", "crash: -1,000,000}", "without commas"),
        ("custom: {}", "custom:", "write `custom: {}`"),
    ],
)
def test_a_fault_in_the_file_is_named(project, old, new, message):
    (project / "dvc.yaml").touch()
    edit(project / "params.yaml", old, new)
    with pytest.raises(FlappyError, match=message):
        experiments_in(project)


def test_like_takes_all_of_another_experiments_settings_and_makes_it_the_baseline(project):
    edit(
        project / "params.yaml",
        "  q_mild:",
        "  mine: {like: q_harsh, rewards: {pipe: 7}}\n  q_mild:",
    )
    mine = experiments_in(project)["mine"]
    assert (mine.baseline, mine.settings) == ("q_harsh", settings_of("q_harsh", "rewards.pipe=7"))


def test_a_later_format_is_refused(project):
    edit(project / "params.yaml", "format: 1", "format: 2")
    with pytest.raises(FlappyError, match="reads formats up to 1"):
        experiments_in(project)


def test_lists_make_a_grid():
    mild = experiments_in(ROOT)["q_mild"]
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
