"""A condition in words, such as "-0.05 ≤ angle < 0.1 and sum in 12..15"."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from .parts import Part

# Each # before a 0 or a 1 doubles the list of a whole number's stretches.
MOST_LISTED_WILDCARDS = 3


def meaning(condition: str, parts: Sequence[Part]) -> str:
    phrases = []
    for part in parts:
        symbols, condition = condition[: part.bits], condition[part.bits :]
        if symbols.strip("#"):
            phrase = _interval(part, symbols) if part.cuts else _values(part, symbols)
            if not phrase:
                return f"never: no value of {part.name} fits"
            phrases.append(phrase)
    return " and ".join(phrases) or "always"


def _interval(part: Part, symbols: str) -> str:
    """The last cut that must be passed, and the first that must not."""
    passed, unpassed = symbols.rfind("1"), symbols.find("0")
    low, high = (f"{part.cuts[index]:z.10g}" for index in (passed, unpassed))
    if unpassed < 0:
        return f"{part.name} ≥ {low}"
    if passed < 0:
        return f"{part.name} < {high}"
    return f"{low} ≤ {part.name} < {high}" if passed < unpassed else ""


@lru_cache(maxsize=4096)
def _values(part: Part, symbols: str) -> str:
    if int(symbols.replace("#", "0"), 2) >= part.values:
        return ""
    head = symbols.rstrip("#")
    if head.count("#") > MOST_LISTED_WILDCARDS:
        return f"{part.name} has the bits {symbols}"
    length = 2 ** (len(symbols) - len(head))
    stretches = []
    for bits in product(*(symbol.replace("#", "01") for symbol in head)):
        first = part.low + length * int("".join(bits), 2)
        last = min(first + length, part.low + part.values) - 1
        if first <= last:
            stretches.append(f"{first}..{last}" if first < last else str(first))
    listed = ", ".join(stretches)
    if len(stretches) > 1:
        return f"{part.name} in {{{listed}}}"
    return f"{part.name} {'in' if '..' in listed else '='} {listed}"
