"""What the symbols in a maze file mean: the known dialects, and the user's legend."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ..checks import one_of
from .grid import EMPTY, FOODS, OBSTACLES, Rows

# From a symbol in a file to the symbol that a Maze uses.
Dialect = dict[str, str]

_FOOD = {"F": "F", "G": "G"}
_WALLS = ({"T": "T", "#": "T"}, {"O": "O", "Q": "Q"}, {"0": "T"})
# O, 0 and * change meaning between dialects, so each is known only in company that settles it.
DIALECTS: tuple[Dialect, ...] = (
    *({**walls, empty: EMPTY, **_FOOD} for walls in _WALLS for empty in ".*"),
    {"T": "T", "O": EMPTY, "F": "F"},
    {"1": "T", "0": EMPTY, "9": "F"},
)
MEANINGS = {"empty": EMPTY, "obstacle": "T", "food": "F"} | {
    symbol: symbol for symbol in ".TFOQG"
}


def read_legend(legend: Mapping[str, str] | None) -> Dialect:
    if legend is None:
        return {}
    if not isinstance(legend, Mapping):
        raise ValueError(
            f"legend must map symbols to meanings, as {{'X': 'obstacle'}} does, not {legend!r}."
        )
    for symbol in legend:
        if not isinstance(symbol, str) or len(symbol) != 1:
            raise ValueError(
                f"Each key of legend must be one character, such as 'X' or '0', not {symbol!r}."
            )
    return {
        symbol: MEANINGS[one_of("meaning", meaning, MEANINGS)]
        for symbol, meaning in legend.items()
    }


def dialects(legend: Dialect) -> list[Dialect]:
    """Every dialect in both upper and lower case, overruled by the legend."""
    return [_in_both_cases(dialect | legend) | legend for dialect in DIALECTS]


def _in_both_cases(dialect: Dialect) -> Dialect:
    return {
        form: meaning
        for symbol, meaning in dialect.items()
        for form in (symbol.upper(), symbol.lower())
    }


def best_dialect(lines: Iterable[Sequence[str]], legend: Dialect) -> Dialect:
    """The dialect that finds food and explains the most cells, in lines that are mostly its symbols."""
    tallies = [
        Counter(cell for cell in line if cell != " " or cell in legend)
        for line in lines
    ]

    def score(dialect: Dialect) -> tuple[bool, int]:
        has_food, total = False, 0
        for tally in tallies:
            known_less_unknown = sum(
                n if symbol in dialect else -n for symbol, n in tally.items()
            )
            if known_less_unknown >= 0:
                has_food = has_food or any(
                    dialect.get(symbol) in FOODS for symbol in tally
                )
                total += known_less_unknown
        return has_food, total

    return max(dialects(legend), key=score)


def doubtful(counts: Counter[str], dialect: Dialect, legend: Dialect) -> set[str]:
    """The symbols of a grid that a partial legend leaves to a guess, where the grid speaks against it."""
    guessed = counts.keys() - (_in_both_cases(legend) | legend).keys()
    roles = {dialect[symbol] for symbol in guessed}
    if guessed == counts.keys() or (
        EMPTY in roles and roles & OBSTACLES and roles & FOODS
    ):
        return set()
    foods = {symbol for symbol in counts if dialect[symbol] in FOODS}
    empty_cells = sum(counts[symbol] for symbol in counts if dialect[symbol] == EMPTY)
    # Food is rare: a common F or G beside other symbols means frozen, grass or the like.
    found = {each for each in foods & guessed if counts[each] > max(2, empty_cells / 3)}
    found = set() if foods <= set("Ff") else found
    # O and 0 are obstacles in some dialects and empty in others, so the rest must leave them one role.
    other_obstacles = any(
        dialect[each] in OBSTACLES for each in counts.keys() - set("Oo0Qq")
    )
    if (other_obstacles and EMPTY not in roles) or not any(
        dialect[each] in OBSTACLES for each in counts
    ):
        found |= guessed & set("Oo0")
    return found


def unknown_symbol(symbol: str, legend: Dialect) -> tuple[str, str]:
    """Why a symbol cannot be read, and what to do about it."""
    if symbol == " ":
        return (
            "a space or blank is ambiguous.",
            "If it is an empty cell, pass legend={' ': 'empty'}.",
        )
    if len(symbol) > 1:
        return (
            f"unknown symbol {symbol[:20]!r}. Each cell must be a single character.",
            "",
        )
    advice = f"Correct it, or pass legend={{{symbol!r}: ...}} with 'empty', 'obstacle' or 'food'."
    if any(symbol in dialect for dialect in dialects(legend)):
        return (
            f"the symbol {symbol!r} is ambiguous among the others in this grid.",
            advice,
        )
    return f"unknown symbol {symbol!r}.", advice


def with_fewest_sensor_bits(rows: Rows) -> Rows:
    """Spell a grid with T and F, unless two kinds of obstacle or food need three-bit sensors."""
    symbols = set("".join(rows))
    obstacles, foods = symbols & OBSTACLES, symbols & FOODS
    if obstacles == OBSTACLES:
        raise ValueError(
            "Sensors tell apart two kinds of obstacle, and the legend gives three: T, O and Q."
        )
    if len(obstacles) > 1 or len(foods) > 1:
        spelling = str.maketrans("T", "Q" if "O" in obstacles else "O")
    else:
        spelling = str.maketrans("OQG", "TTF")
    return tuple(row.translate(spelling) for row in rows)
