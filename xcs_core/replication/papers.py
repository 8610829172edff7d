"""What each paper fixes for all of its experiments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    year: int
    preset: str
    departure: str | None  # the preset that changes something the paper states
    problems: dict[str, int]  # where a maze's runs are longer than the preset schedule's


PAPERS = {
    1999: Paper(1999, "lanzi1999", "lanzi1999_departure", {}),
    1998: Paper(1998, "lanzi1998", None, {"Woods102": 15_000}),
}
