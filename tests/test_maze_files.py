"""The reader of users' mazes: every form that it takes, and every fault that it names."""

import warnings
from itertools import product
from random import Random

import numpy as np
import pytest

from xcs_core import limits
from xcs_core.mazes import BUNDLED, Maze, SkippedLinesWarning, load_maze, optimal_steps

pytestmark = pytest.mark.filterwarnings("error")

ROWS = ("TTTTT", "T..FT", "T.T.T", "TTTTT")
TEXT = "\n".join(ROWS)
ARRAY = np.array([["T.F".index(symbol) for symbol in row] for row in ROWS]).choose(
    [1, 0, 9]
)


def spelt(symbols):
    return TEXT.translate(str.maketrans("T.F", symbols))


def laid_out(separator="", before="", after="", text=TEXT):
    return "\n".join(before + separator.join(row) + after for row in text.split("\n"))


@pytest.mark.parametrize(
    "symbols", ["T.F", "t.f", "#.F", "#.G", "O*F", "O.F", "Q*F", "0*F", "TOF", "109"]
)
@pytest.mark.parametrize("separator", ["", " ", "  ", ",", ", ", ";", "\t", "|"])
def test_every_dialect_with_every_separator(symbols, separator):
    assert Maze.from_text(laid_out(separator, text=spelt(symbols))).rows == ROWS


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\n\n"),
        f"\n \n{TEXT}\n\n\x1a",
        "4\n" + spelt("TOF"),
        laid_out(before="    ", after=" \t\xa0"),
        laid_out(",", after=",,") + "\n,,,,,,",
        laid_out(",", before=",,"),
        laid_out('","', before='"', after='"'),
        laid_out(before='"', after='",'),
        laid_out("|", before="|", after="|"),
        laid_out(".0;", after=".0", text=spelt("109")),
        laid_out("E+00,", after="E+00", text=spelt("109")),
        str(ARRAY),
        str(ARRAY.tolist()).replace("], ", "],\n"),
    ],
)
def test_grids_as_people_save_them(text):
    assert Maze.from_text(text).rows == ROWS


def test_an_ellipsis_is_three_empty_cells():
    assert Maze.from_text("TTTTT\nT…F").rows == ("TTTTT", "T...F")


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"],
)
@pytest.mark.parametrize("title", ["Labyrinthe d'été", "迷路 Лето été"])
def test_encodings(tmp_path, encoding, title):
    path = tmp_path / "own.txt"
    path.write_bytes(f"{title}\n{TEXT}".encode(encoding, "replace"))
    with pytest.warns(SkippedLinesWarning, match="été"):
        maze = load_maze(path, slip=0.25)
    assert (maze.rows, maze.name, set(maze.slips)) == (ROWS, "own", {0.25})


def test_an_array_saved_by_numpy(tmp_path):
    np.savetxt(tmp_path / "array.txt", ARRAY)
    assert load_maze(str(tmp_path / "array.txt")).rows == ROWS


def test_str_reads_back():
    for maze in (*map(load_maze, BUNDLED), Maze(("OQF", "..G"))):
        assert Maze.from_text(str(maze)) == maze


def test_two_kinds_of_obstacle_or_food_are_kept():
    assert Maze.from_text("oqf\n**g").rows == ("OQF", "..G")
    assert Maze.from_text("T.FG").rows == ("O.FG",)


@pytest.mark.parametrize("symbols", ["T.F", "O*F", "TOF", "109"])
@pytest.mark.parametrize(
    "remark",
    [
        "Maze7",
        "# my maze",
        "Woods101,,,,",
        "F = food",
        "// TTTTT",
        "1999 paper",
        "Maze 10101",
        "Best path ..... 2.9 steps",
    ],
)
def test_titles_and_notes_are_skipped_and_reported(symbols, remark):
    with pytest.warns(
        SkippedLinesWarning, match=r"4 rows from lines 2 to 5.*line 1 .*line 7 "
    ) as caught:
        assert Maze.from_text(f"{remark}\n{spelt(symbols)}\n\n{remark}").rows == ROWS
    assert caught[0].filename == __file__


def test_a_gap_that_may_part_two_mazes_is_reported():
    with pytest.warns(SkippedLinesWarning, match=r"line 5 \(blank"):
        assert Maze.from_text(f"{TEXT}\n\n{TEXT}").rows == ROWS * 2


@pytest.mark.parametrize("symbols", ["T.F", "O*F", "TOF", "109"])
def test_no_single_typo_changes_the_maze_unnoticed(symbols):
    text = spelt(symbols)
    for at in (at for at, symbol in enumerate(text) if symbol != "\n"):
        for typo in ("X", "", " ", ",", "7", text[at] * 2):
            with pytest.raises(ValueError, match=r"Row \d, column \d"):
                Maze.from_text(text[:at] + typo + text[at + 1 :])


@pytest.mark.parametrize(
    ("text", "legend"),
    [
        (spelt("# F"), {" ": "empty"}),
        (laid_out(",", text=spelt("T F")).replace(" ", ""), {" ": "empty"}),
        (spelt("x-$"), {"X": "obstacle", "-": "empty", "$": "food"}),
        (spelt("012"), {"0": "obstacle", "1": "empty", "2": "food"}),
        (spelt("|,*"), {"|": "T", ",": ".", "*": "F"}),
        (spelt("109").replace("0", "S", 1), {"S": "empty"}),
        (TEXT.replace(".", "S", 1), {"S": "empty"}),
        (spelt("O.$"), {"$": "food"}),
        (spelt("X*F"), {"X": "obstacle"}),
        (spelt("0-G"), {"-": "empty"}),
        (spelt("102"), {"2": "food"}),
        (spelt("109").replace("0", "S", 1), {"S": "empty", "1": "obstacle"}),
        (spelt("fF9"), {"f": "obstacle", "F": "empty"}),
    ],
)
def test_a_legend(text, legend):
    assert Maze.from_text(text, legend=legend).rows == ROWS


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(("...", "TTF", "T.."), id="a mixed border"),
        pytest.param(("......", ".TF.T.", "......"), id="no maze if 0 were the wall"),
        pytest.param(
            ("....", ".F..", "....", "..T.", "...."),
            id="no way to the food if 0 were the wall",
        ),
    ],
)
def test_digits_that_a_legend_and_the_border_leave_open_are_read_with_a_warning(rows):
    digits = "\n".join(rows).translate(str.maketrans("T.F", "102"))
    with pytest.warns(UserWarning, match="read 0 as empty and 1 as an obstacle"):
        assert Maze.from_text(digits, legend={"2": "food"}).rows == rows


@pytest.mark.parametrize(
    "note", ["steps: 100", "size = 1000", "tests: 1000, seed: 11", "Woods 1 (1999)"]
)
def test_a_number_in_a_note_is_no_row_of_digits(note):
    with pytest.warns(SkippedLinesWarning, match="skipped line 1 .*line 5"):
        assert Maze.from_text(f"{note}\n000\n119\n100\n{note}").rows == (
            "...",
            "TTF",
            "T..",
        )


@pytest.mark.parametrize(
    "line", ["first row: 100", "Row 1: 100", "row1 = 100", "maze = 100", "top: 001"]
)
def test_digits_that_may_be_a_row_are_not_skipped(line):
    with pytest.raises(ValueError, match=r"[Ll]ine 1"):
        Maze.from_text(f"{line}\n000\n119\n100")


@pytest.mark.parametrize("name", ["woods1", "woods14", "woods101", "maze7"])
def test_a_partial_legend_and_remarks_never_change_a_maze(name):
    maze, draw = load_maze(name), Random(name)
    width = len(maze.rows[0])
    titles = [
        "",
        f"Maze {'10' * width:.{width}}\n",
        f"Run of 2020 {'*' * width} by Al and Bo\n",
    ]
    notes = ["", f"\nShortest path {'.' * width} 2.9 steps"]
    for usual, renamed in product(
        ["T.F", "#.G", "O.F", "O*F", "0*F", "TOF", "109"], range(3)
    ):
        symbols = usual[:renamed] + "X-$"[renamed] + usual[renamed + 1 :]
        if symbols != "XOF":  # O is then an obstacle as likely as not
            grid = str(maze).translate(str.maketrans("T.F", symbols))
            text = (
                draw.choice(titles)
                + laid_out(draw.choice(["", " ", ","]), text=grid)
                + draw.choice(notes)
            )
            with warnings.catch_warnings(action="ignore"):
                assert (
                    Maze.from_text(text, legend={"X-$"[renamed]: "T.F"[renamed]})
                    == maze
                ), text


def test_with_spaces_as_cells_a_row_of_spaces_is_a_row():
    assert Maze.from_text("   \n#F \n", legend={" ": "empty"}).rows == ("...", "TF.")


def test_without_wrap_a_grid_is_walled_in():
    assert optimal_steps(Maze.from_text("F..")) == 1
    assert Maze.from_text("F..", wrap=False).rows == ("TTTTT", "TF..T", "TTTTT")
    assert Maze.from_text("FG.", wrap=False).rows == ("OOOOO", "OFG.O", "OOOOO")
    assert load_maze("maze4", wrap=False) == load_maze("maze4")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", {}, "no rows"),
        (
            "Title\nTTTT\nT.F\nTTTT",
            {},
            r"Row 1, column 3 \(counted from 0; line 3\): ragged",
        ),
        ("TTXT\nT.FT\nTTTT", {}, "Row 0, column 2.*unknown symbol 'X'"),
        ("XXXX\nT.FT\nTTTT", {}, "Row 0, column 0.*unknown symbol 'X'"),
        ("XXXXX\n#  F#\n#  ##", {"legend": {" ": "empty"}}, "Row 0, column 0.*'X'"),
        ("TTTT the northern wall\nT.FT\nTTTT", {}, "Row 0, column 4"),
        ("TTTT\nsome words\nT.FT", {}, "Row 1, column 0.*'s'"),
        ("TTTTT\nT..FT\nT.OTT", {}, "Row 2, column 2.*'O' is ambiguous"),
        (spelt("# F"), {}, "Row 1, column 1.*space.*legend"),
        ("#####\n# F #\n#####", {}, "Row 1, column 1.*space.*legend"),
        ("T,T,T\n.,,F", {}, "Row 1, column 1.*blank"),
        ("#DIV/0!,1,1\n1,0,9\n1,1,1", {}, "Row 0, column 0.*'#DIV/0!'"),
        ("1,1,1\n0,10,9", {}, "Row 1, column 1.*'10'"),
        (
            "SFFH\nFHFG",
            {"legend": {"S": "empty", "H": "obstacle"}},
            "'F' is ambiguous.*legend",
        ),
        (
            "SFFH\nFHFG",
            {"legend": {"S": "empty", "H": "obstacle", "G": "food"}},
            "'F' is ambiguous",
        ),
        (
            "S,0,1\n0,0,G",
            {"legend": {"S": "empty", "1": "obstacle"}},
            "'0' is ambiguous.*legend",
        ),
        (spelt("012"), {"legend": {"2": "food"}}, "'0' is ambiguous"),
        ("maze = [[0, 1, 0],\n[0, 9, 0],\n[1, 0, 0]]", {}, "Line 1 .*Take any Python"),
        (
            "np.array([[0., 1.0, 0],\n[0, 9, 0],\n[1, 0, 0]])",
            {},
            "Line [13] .*Take any Python",
        ),
        (f'walls = """{TEXT}"""', {}, "Line 1 .*Take any Python"),
        ("first row: " + TEXT, {}, "Line 1 .*among other text"),
        (laid_out(before='rows.append("', after='")'), {}, "Line 1 .*Take any Python"),
        (laid_out(before="list('", after="'),"), {}, "Line 1 .*Take any Python"),
        ("first row: .....\n..F..\n.TT..", {}, "Line 1 .*among other text"),
        (
            "WGWGWGWG\nWG  GGWG\nWG    WG",
            {"legend": {"W": "obstacle", " ": "empty"}},
            "'G' is ambiguous",
        ),
        (
            "3\nXXXXX\nX  $X\nXXXXX\n1   A",
            {"legend": {"X": "T", " ": ".", "$": "F"}},
            "line 5.*unknown symbol",
        ),
        ("5\n" + TEXT, {}, "says that the maze has 5 rows, but it has 4"),
        ("TTTT\nT..T", {}, "no food"),
        ("TTTT\nTFFT", {}, "no empty cell"),
        ("F.T.", {"wrap": False}, "Row 0, column 3.*unreachable"),
        (TEXT, {"wrap": "no"}, "wrap must be"),
        (TEXT, {"legend": {"X": "obstacel"}}, "Did you mean 'obstacle'"),
        (TEXT, {"legend": {"wall": "T"}}, "one character"),
        (TEXT, {"legend": "X"}, "legend must map"),
        (ROWS, {}, "must be a string"),
        pytest.param("F" + "." * limits.MAZE_CELLS, {}, "limit is 10,000", id="large"),
        pytest.param(("." * 999 + "\n") * 999, {}, "far past the limit", id="huge"),
    ],
)
def test_faults_are_named(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        Maze.from_text(text, **options)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(
            b"PK\x03\x04\x14\x00\x06\x00", "not a text file", id="spreadsheet"
        ),
        pytest.param(TEXT.encode("utf-16")[:-1], "cut short", id="truncated"),
        pytest.param(b"." * (limits.MAZE_FILE_BYTES + 1), "past the limit", id="huge"),
        pytest.param(b"T..T", "no food", id="no food"),
    ],
)
def test_faults_in_a_file_name_the_file(tmp_path, data, cause):
    (tmp_path / "own.txt").write_bytes(data)
    with pytest.raises(ValueError, match=rf"own\.txt: .*{cause}"):
        load_maze(tmp_path / "own.txt")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mase4", "Did you mean 'maze4'"),
        (".", "not a file"),
        (TEXT, "from_text"),
        (4, "name or a file's path"),
    ],
)
def test_what_is_neither_a_name_nor_a_file(name, cause):
    with pytest.raises(ValueError, match=cause):
        load_maze(name)
