"""Tables of rules as people save them."""

import gzip
import io
import math
import os
from pathlib import Path

import pandas as pd
import pytest

import xcs_core as xc

WOODS1, ONE_TEST = (
    xc.load_maze("woods1"),
    xc.Schedule(problems=0, final_tests=1, max_steps=1),
)
NORTH, EAST = "1#" + "#" * 14, "####11" + "#" * 10
CSV = f"condition,action,prediction,numerosity\n{NORTH},N,900,2\n{EAST},E,800,\n,,,\n"


def accepted(rules):
    learner = xc.XCS(covering="empty", update_in_tests=False)
    population = xc.run(learner, WOODS1, ONE_TEST, runs=1, rules=rules).population()
    return (
        population.query("origin == 'given'")[["action", "prediction", "numerosity"]]
        .to_numpy()
        .tolist()
    )


@pytest.mark.parametrize("options", [{}, {"keep_default_na": False}, {"dtype": str}])
def test_a_blank_cell_takes_its_default_and_a_blank_row_is_no_rule(options):
    assert accepted(pd.read_csv(io.StringIO(CSV), **options)) == [
        ["N", 900, 2],
        ["E", 800, 1],
    ]
    with pytest.raises(ValueError, match=r"Rule 1: .*action"):
        accepted(pd.read_csv(io.StringIO(CSV.replace(",E,", ",,")), **options))


@pytest.mark.parametrize("name", ["rules.csv", "rules.gz"])
@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.replace("800,", "800").encode(),
        f"{CSV}\nSaved on Monday, after 1000 problems\n".encode(),
        f"Condition,Action,Prediction,Set Size,numerosity,Comment\n"
        f"{NORTH},n,900,3,2,eats\n{EAST},e,800".encode(),
        f"Condition, action and so on; été,,\n,,,\n{CSV.title()}".encode("cp1252"),
        f"{'#' * 20}\n# Saved\n{NORTH} : 000 900 0 1 1 0 2\n"
        f"{EAST} : 010 800 0 1 1 0 1".encode(),
        CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        f"id,condition,action,prediction,action_set_size,numerosity\n7,{NORTH},000,900,3,2\n"
        f"9,{EAST},010,800,3,1".encode(),
        f"7\t{NORTH} : 000\t9e+02\t0\t0.000\t3\t5\t2 \n"
        f"9\t{EAST}\t010\t8e+02\t0\t1\t3\t5\t1\t4\t4\n".encode(),
    ],
)
def test_our_files_and_xcslibs_read_alike(data, name, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert accepted(xc.load_rules(tmp_path / name)) == [["N", 900, 2], ["E", 800, 1]]


@pytest.mark.parametrize("index", [False, True])
def test_a_population_survives_a_csv_file(index, tmp_path):
    learner = xc.XCS(memory_bits=2, wildcards=0, population_size=300)
    population = xc.run(learner, WOODS1, xc.Schedule(problems=20), runs=1).population()
    assert "null" in set(population["action"])
    population.to_csv(tmp_path / "rules.csv", index=index)
    assert xc.load_rules(tmp_path / "rules.csv").to_dict("list") == population.to_dict(
        "list"
    )


class Pessimist(xc.PlainXCS):
    rule_fields = ("Lowest",)

    def solve(self, *arguments):
        super().solve(*arguments)
        for rule in self.population:
            rule.prediction = -2e9
            rule.noise = -1.0
            rule.set_size = 0.0
            rule.Lowest = -math.inf


def test_a_variant_goes_on_from_its_rules_whatever_it_left_in_them(tmp_path):
    learner = Pessimist(xc.XCS.preset("xcslib"))
    schedule = xc.Schedule(problems=1, max_steps=3, alternate=True)
    population = xc.run(learner, WOODS1, schedule, runs=1).population()
    assert population["prediction"].min() == -2e9
    population.to_csv(tmp_path / "rules.csv")
    loaded = xc.load_rules(tmp_path / "rules.csv")
    assert loaded.to_dict("list") == population.to_dict("list")
    further = xc.run(learner, WOODS1, schedule, runs=1, rules=loaded).population()
    assert set(further["condition"]) >= set(population["condition"])
    assert further["experience"].sum() > population["experience"].sum()


def test_the_engine_learns_on_from_negative_and_huge_numbers(tmp_path):
    """One step to the food: p = −500 + 0.2 (1000 + 500)."""
    rule = {"condition": "#" * 16, "action": "E", "prediction": -500, "noise": -3}
    rule |= {"experience": 10**16, "error": 1e50, "fitness": 1e-201}
    learner = xc.XCS(covering="empty", update_in_tests=True, beta=0.2)
    maze = xc.Maze(("TTTT", "T.FT", "TTTT"))
    result = xc.run(learner, maze, ONE_TEST, runs=1, rules=[rule])
    assert result.population()["prediction"].tolist() == [-200]
    result.save(tmp_path / "result")
    assert xc.load_result(tmp_path / "result") == result


def test_a_fitness_of_zero_that_no_run_left_is_refused():
    rule = {"condition": NORTH, "action": "N", "fitness": 0}
    with pytest.raises(ValueError, match="Rule 0: fitness"):
        xc.run(xc.PlainXCS(), WOODS1, ONE_TEST, runs=1, rules=[rule])


def test_a_misspelt_column_is_refused_by_run(tmp_path):
    (tmp_path / "rules.csv").write_text(CSV.replace("prediction", "predicton"))
    with pytest.raises(ValueError, match="Did you mean 'prediction'"):
        accepted(xc.load_rules(tmp_path / "rules.csv"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n", "empty"),
        (f"{NORTH},N", "must name the columns"),
        (f"{EAST},E\n{CSV}", "must name the columns"),
        (CSV.replace("800", "NaN"), "Rule 1: prediction must be a number"),
        (CSV.replace("prediction", "action"), "'action' is there twice"),
        (CSV.replace("800", '"800,5"'), "Rule 1: prediction must be a number"),
        (CSV.replace("800,", "800,1,2"), "Rule 1 has 5 cells"),
        ("condition,action\n,\n", "no rules"),
        (f"{NORTH}\t000\t1000\n11##", "Rule 1 is not written"),
    ],
)
def test_a_fault_is_named(text, words, tmp_path):
    (tmp_path / "rules.csv").write_text(text)
    with pytest.raises(ValueError, match=rf"rules\.csv: .*{words}"):
        xc.load_rules(tmp_path / "rules.csv")


@pytest.mark.skipif(
    "XCS_OUTSIDE_DATA" not in os.environ, reason="XCS_OUTSIDE_DATA is not set"
)
@pytest.mark.parametrize("name", ["woods1", "maze4", "maze5"])
def test_lanzis_own_populations_walk_the_shortest_paths(name):
    rules = xc.load_rules(
        Path(os.environ["XCS_OUTSIDE_DATA"]) / "q-tables" / f"{name}.csv"
    )
    maze = xc.load_maze(name)
    agent = xc.run(
        xc.XCS(update_in_tests=False), maze, ONE_TEST, runs=1, rules=rules
    ).agent()
    steps = [len(agent.walk(cell)) for cell in maze.cells]
    assert sum(steps) / len(steps) == pytest.approx(xc.optimal_steps(maze))


@pytest.mark.parametrize("first_line", ["", "sep=;\n", '"sep=;"\r\n'])
def test_a_european_spreadsheets_decimal_commas(first_line, tmp_path):
    (tmp_path / "rules.csv").write_text(
        f"{first_line}condition;action;prediction\n{NORTH};N;710,5\n{EAST};E;1,250\n"
    )
    assert xc.load_rules(tmp_path / "rules.csv")["prediction"].tolist() == [710.5, 1.25]


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        (("1,000", "710"), "or mark thousands"),
        (("1.000", "710"), "or mark thousands"),
        (("0,5", "1.000"), "both"),
    ],
)
def test_an_ambiguous_comma_is_refused(numbers, words, tmp_path):
    (tmp_path / "rules.csv").write_text(
        f"condition;action;prediction\n{NORTH};N;{numbers[0]}\n{EAST};E;{numbers[1]}"
    )
    with pytest.raises(ValueError, match=words):
        xc.load_rules(tmp_path / "rules.csv")


def test_a_gzipped_file_in_capitals_reads_and_a_damaged_one_says_so(tmp_path):
    packed = gzip.compress(CSV.encode())
    (tmp_path / "RULES.CSV.GZ").write_bytes(packed)
    assert len(xc.load_rules(tmp_path / "RULES.CSV.GZ")) == 2
    for damaged in (
        packed[:10] + b"\xff" * 9 + packed[19:],
        packed[:-12],
        CSV.encode(),
    ):
        (tmp_path / "rules.gz").write_bytes(damaged)
        with pytest.raises(ValueError, match=r"rules\.gz is damaged"):
            xc.load_rules(tmp_path / "rules.gz")


@pytest.mark.parametrize("condition", ["1.01E+15", "1,01E+15"])
def test_a_condition_that_a_spreadsheet_has_rounded_names_the_cause(
    condition, tmp_path
):
    (tmp_path / "rules.csv").write_text(f"condition;action\n{condition};N\n")
    with pytest.raises(ValueError, match="A spreadsheet has made a number of it"):
        accepted(xc.load_rules(tmp_path / "rules.csv"))


def test_rules_in_another_sensor_code_are_refused():
    with pytest.raises(ValueError, match="None of these 1 rules matches any cell"):
        accepted([{"condition": "01" * 8, "action": "N"}])


@pytest.mark.parametrize("last", ["000 01#,1", "0 1,7", "1.01E+05,1"])
def test_a_tasks_last_rows_are_not_taken_for_notes(last, tmp_path):
    (tmp_path / "rules.csv").write_text(f"condition,action\n1#####,0\n{last}\nThe end")
    assert len(xc.load_rules(tmp_path / "rules.csv")) == 2


def test_a_column_of_prose_is_left_out_and_a_misspelt_one_is_not(tmp_path):
    header = "condition,action,Remarks,Why,orign,predicton,variance"
    (tmp_path / "rules.csv").write_text(f"{header}\n{NORTH},N,eats 1,,GA,900,3")
    columns = list(xc.load_rules(tmp_path / "rules.csv"))
    assert columns == ["condition", "action", "orign", "predicton", "variance"]
