"""The papers' experiments and claims, and the stored studies with their data."""

from ..checks import one_of
from . import paper_1998, paper_1999
from .claims import Claim

CLAIMS = {each.name: each for each in (*paper_1999.CLAIMS, *paper_1998.CLAIMS)}


def claim(name: str) -> Claim:
    """A claim of the papers: S1 to S16 (1999), or M1 to M14 (1998). docs/scorecard.md lists them."""
    return CLAIMS[
        one_of("claim", name.strip().upper() if isinstance(name, str) else name, CLAIMS)
    ]


def claims_of(preset: str) -> list[Claim]:
    return [each for each in CLAIMS.values() if preset.startswith(f"lanzi{each.year}")]
