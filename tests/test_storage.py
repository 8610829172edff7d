"""Saved results, and sweeps that keep their work."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import xcs_core as xc
from xcs_core.runs import keeping

MAZE = xc.load_maze("woods101").with_slip(0.25, cells=[(1, 1)])
SHORT = xc.Schedule(problems=60, max_steps=30, final_tests=5)
VERSION_1 = Path(__file__).parent / "data" / "version_1.xcs"


def rewritten(path, **header_changes):
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(
                name,
                json.dumps(json.loads(data) | header_changes)
                if name == "header.json"
                else data,
            )
    return path


@pytest.mark.parametrize(
    "learner", [xc.XCS(memory_bits=1, estimate_noise=True), xc.QLearning()]
)
def test_a_result_loads_back_equal(learner, tmp_path):
    result = xc.run(
        learner, MAZE, SHORT, runs=np.uint8(2), seed=np.int64(3), record_steps=4
    )
    result.save(tmp_path / "résumé 1")
    loaded = xc.load_result(tmp_path / "résumé 1")
    assert loaded == result != xc.run(learner, MAZE, SHORT, runs=2, seed=3)
    assert loaded.maze.name == "Woods101"
    assert loaded.recorded_steps().equals(result.recorded_steps())
    assert loaded.agent(1).train(SHORT) == result.agent(1).train(SHORT)
    assert [path.name for path in tmp_path.iterdir()] == ["résumé 1"]


def test_a_version_1_file_still_opens_whole():
    result = xc.load_result(VERSION_1)
    assert (result.runs, result.seed, result.version, result.maze, result.schedule) == (
        2,
        5,
        "1.0.0",
        MAZE,
        SHORT,
    )
    assert result.learner == xc.XCS(
        memory_bits=1, population_size=60, estimate_noise=True
    )
    frame, steps = result.to_frame(), result.recorded_steps()
    assert (len(frame), frame.steps.sum(), len(steps)) == (130, 3274, 152)
    assert result.population(1).numerosity.sum() == 60


@pytest.mark.parametrize(
    ("member", "value", "words"),
    [
        ("rules/set_size", -1, "rules/set_size holds -1"),
        ("rules/set_size", 0, "rules/set_size holds 0"),
        ("rules/fitness", np.nan, "rules/fitness holds nan"),
        ("rules/prediction", np.inf, "rules/prediction holds inf"),
        ("rules/action", 27, "rules/action holds 27"),
        ("rules/numerosity", 61, "numerosities add up to"),
        ("rules/value", -1, "a value where it has a #"),
        ("problems/start", 10, "problems/start holds 10"),
        ("problems/steps", 31, "problems/steps holds 31"),
        ("steps/problem", 0, "recorded steps"),
        ("steps/register", 2, "steps/register holds 2"),
    ],
)
def test_a_sound_zip_with_an_impossible_number_is_refused(
    member, value, words, tmp_path
):
    with (
        zipfile.ZipFile(VERSION_1) as source,
        zipfile.ZipFile(tmp_path / "edited", "w") as target,
    ):
        for name in source.namelist():
            with target.open(name, "w") as file:
                if name == f"{member}.npy":
                    column = np.load(io.BytesIO(source.read(name)))
                    column[0] = value
                    np.save(file, column)
                else:
                    file.write(source.read(name))
    with pytest.raises(ValueError, match=f"in run 0, .*{words}"):
        xc.load_result(tmp_path / "edited")


def test_a_header_that_does_not_fit_its_tables_or_its_version_is_refused(tmp_path):
    with zipfile.ZipFile(VERSION_1) as archive:
        header = json.loads(archive.read("header.json"))
    rows, learner = header["rows_per_run"], header["learner"]
    shifted = [
        {"rows_per_run": rows | {name: [a + 1, b - 1]}} for name, (a, b) in rows.items()
    ]
    for changes, words in (
        *((each, "in run 0") for each in shifted),
        ({"rows_per_run": rows | {"rules": [sum(rows["rules"])]}}, "number of runs"),
        (
            {"learner": {k: v for k, v in learner.items() if k != "population_size"}},
            "lacks population_size",
        ),
        ({"format_version": 2}, "lacks slip_model"),
        ({"seed": -1}, "seed"),
        ({"kind": "old"}, "kind"),
    ):
        with pytest.raises(ValueError, match=words):
            xc.load_result(rewritten(tmp_path / "edited", **changes))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(*_, **__):
        raise OSError("disk full")

    (tmp_path / "kept").write_text("earlier")
    monkeypatch.setattr(np, "save", disk_full)
    with pytest.raises(OSError, match="disk full"):
        xc.load_result(VERSION_1).save(tmp_path / "kept")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_damage_is_named_and_never_misread(tmp_path):
    data, path, original = (
        VERSION_1.read_bytes(),
        tmp_path / "damaged",
        xc.load_result(VERSION_1),
    )
    for position in range(10, len(data), len(data) // 60):
        path.write_bytes(data[:position])
        with pytest.raises(ValueError, match="cut short"):
            xc.load_result(path)
        path.write_bytes(
            data[:position] + bytes([data[position] ^ 0x55]) + data[position + 1 :]
        )
        try:
            loaded = xc.load_result(path)
        except ValueError:
            continue
        assert loaded == original


def test_whatever_numpy_raises_for_a_damaged_column_is_a_value_error(tmp_path):
    xc.run(xc.QLearning(), MAZE, SHORT, 1).save(tmp_path / "whole")
    with (
        zipfile.ZipFile(tmp_path / "whole") as whole,
        zipfile.ZipFile(tmp_path / "damaged", "w") as damaged,
    ):
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name).replace(b",), }", b",(, }"))
    with pytest.raises(ValueError, match="damaged"):
        xc.load_result(tmp_path / "damaged")


def test_foreign_newer_and_oversized_files_are_refused(tmp_path):
    (tmp_path / "text").write_text("run,steps\n")
    np.savez(tmp_path / "arrays.npz", steps=[1])
    for path, words in (
        (tmp_path / "text", "not an xcs-core result"),
        (tmp_path / "arrays.npz", "not an xcs-core result"),
        (rewritten(tmp_path / "newer", format_version=6), "Upgrade"),
        (
            rewritten(tmp_path / "huge", rows_per_run={"problems": [10**12]}),
            "past the limit",
        ),
    ):
        with pytest.raises(ValueError, match=words):
            xc.load_result(path)


GRID = {"slip": [0.0, 0.3], "beta": [0.1, 0.2], "problems": [40]}


def sweep(grid=GRID, **options):
    return xc.sweep(
        xc.XCS(), xc.load_maze("woods1"), SHORT, grid=grid, runs=2, **options
    )


def test_a_sweep_is_one_row_per_combination_and_run():
    table = sweep()
    assert list(table.columns[:5]) == ["slip", "beta", "problems", "run", "final_steps"]
    assert list(table.run_id.str[9:]) == ["seed 0 run 0", "seed 0 run 1"] * 4
    assert table.run_id.is_unique
    direct = xc.run(
        xc.XCS(beta=0.1),
        xc.load_maze("woods1", slip=0.3),
        SHORT.replace(problems=40),
        runs=2,
    )
    assert list(table.query("slip == 0.3 and beta == 0.1").final_steps) == list(
        direct.final_steps()
    )
    tests = direct.to_frame().query("phase == 'test' and run == 0")
    assert table.capped[4] == tests.capped[len(tests) // 2 :].mean()
    mazes = sweep({"maze": ["woods1", "maze7"], "slip": [0.1]})
    assert mazes.groupby("maze").optimum.count().to_dict() == {"Woods1": 2, "Maze7": 0}


def test_a_sweep_takes_whole_numbers_from_linspace():
    assert sweep({"population_size": np.linspace(50, 100, 2)}).final_steps.equals(
        sweep({"population_size": [50, 100]}).final_steps
    )


def test_folders_may_start_with_a_tilde_and_are_tried_before_the_work(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    sweep(folder="~/kept")
    xc.load_result(VERSION_1).save("~/kept/mine.xcs")
    assert xc.load_result("~/kept/mine.xcs") == xc.load_result(VERSION_1)
    assert len(list((tmp_path / "kept").iterdir())) == 4 + 1
    monkeypatch.setattr(keeping, "run_job", None)
    with pytest.raises(OSError, match=r"mine\.xcs"):
        sweep(folder="~/kept/mine.xcs/below")


def test_a_sweep_keeps_a_strip_a_strip_and_mazes_apart():
    dry = xc.load_maze("maze4")
    table = sweep(
        {
            "maze": [dry, dry.with_slip(0.1, cells=[(3, 2), (3, 4), (3, 5)])],
            "slip": [0.5],
        }
    )
    assert table.groupby("maze").optimum.first().round(4).to_dict() == {
        "Maze4 [0]": 5.9736,
        "Maze4 [1]": 3.859,
    }


def test_a_killed_sweep_resumes_and_kept_work_is_never_stale(tmp_path, monkeypatch):
    unbroken, run_job, computed, allowed = sweep(), keeping.run_job, [], 3

    def counted(job, *rest):
        if len(computed) == allowed:
            raise KeyboardInterrupt
        computed.append(job)
        return run_job(job, *rest)

    monkeypatch.setattr(keeping, "run_job", counted)
    with pytest.raises(KeyboardInterrupt):
        sweep(folder=tmp_path)
    allowed = 99
    next(tmp_path.iterdir()).write_bytes(b"PK cut short")
    assert sweep(folder=tmp_path).equals(unbroken)
    assert len(computed) == 3 + 2
    sweep(folder=tmp_path, seed=1)
    monkeypatch.setattr(keeping, "_SOURCE_HASH", "edited")
    sweep(folder=tmp_path)
    assert len(computed) == 5 + 4 + 4


@pytest.mark.parametrize(
    ("grid", "error", "words"),
    [
        ({"slipp": [0.1]}, TypeError, "Did you mean 'slip'"),
        (["slip"], TypeError, "map names to lists"),
        ({"slip": 0.1}, ValueError, "list of values"),
        ({"beta": [0.1, 7]}, ValueError, "beta"),
        ({"ga_threshold": range(10**12)}, ValueError, "limit"),
        ({"slip": [0.1, 7]}, ValueError, "slip"),
        ({"reward": [1, "much"]}, ValueError, "reward"),
        ({"seed": [0, 1, 0]}, ValueError, "seed=0 2 times"),
        ({"population_size": [50, 50.0]}, ValueError, "give each value once"),
        ({"maze": ["maze4", xc.load_maze("maze4")]}, ValueError, "each value once"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_runs(grid, error, words, tmp_path):
    with pytest.raises(error, match=words):
        sweep(grid, folder=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("grid", "runs"),
    [
        ({"slip": np.linspace(0, 1, 1000)}, 2000),
        ({"slip": np.linspace(0, 1, 1000), "problems": [10, 10**8]}, 2),
    ],
)
def test_a_sweep_past_a_limit_is_refused_before_its_mazes_are_made(
    grid, runs, monkeypatch
):
    with_slip = xc.Maze.with_slip

    def only_if_tiny(maze, *arguments, **options):
        assert len(maze.cells) == 1
        return with_slip(maze, *arguments, **options)

    monkeypatch.setattr(xc.Maze, "with_slip", only_if_tiny)
    with pytest.raises(ValueError, match="past the limit"):
        xc.sweep(xc.XCS(), MAZE, grid=grid, runs=runs)


def test_a_sweep_takes_learners_by_label_and_seeds():
    learners, maze = (
        {"XCSμ": xc.XCS(estimate_noise=True), "Q": xc.QLearning()},
        xc.load_maze("woods1"),
    )
    maze = maze.with_slip(0.1, model="uniform")
    table = xc.sweep(
        learners,
        maze,
        SHORT,
        grid={"slip": [0.4], "wildcards": [0.6]},
        seed=[3, 4],
        runs=2,
    )
    assert list(table.columns[:5]) == ["learner", "slip", "wildcards", "seed", "run"]
    assert len(table) == 8
    for label, learner in (
        ("XCSμ", xc.XCS(estimate_noise=True, wildcards=0.6)),
        ("Q", xc.QLearning()),
    ):
        direct = xc.run(
            learner, maze.with_slip(0.4, model="uniform"), SHORT, runs=2, seed=4
        )
        assert list(
            table[(table.learner == label) & (table.seed == 4)].final_steps
        ) == list(direct.final_steps())


def test_run_computes_once_what_is_asked_for_twice_if_there_is_a_cache(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("XCS_CORE_CACHE", "~/kept")
    first = xc.run(xc.XCS(), MAZE, SHORT, runs=2)
    other_model = xc.run(
        xc.XCS(), MAZE.with_slip(0.25, [(1, 1)], "uniform"), SHORT, runs=2
    )
    monkeypatch.setattr(keeping, "run_job", None)
    assert xc.run(xc.XCS(), MAZE, SHORT, runs=2) == first != other_model
    assert len(list((tmp_path / "kept").iterdir())) == 2
