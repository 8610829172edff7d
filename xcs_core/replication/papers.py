"""Every claim of both papers, by name."""

from ..checks import one_of
from . import claims_1998, claims_1999
from .claims import Claim

CLAIMS = {each.name: each for each in (*claims_1999.CLAIMS, *claims_1998.CLAIMS)}


def claim(name: str) -> Claim:
    """A claim of the papers: S1 to S16 (1999), or M1 to M14 (1998). docs/scorecard.md lists them."""
    return CLAIMS[one_of("claim", name.strip().upper() if isinstance(name, str) else name, CLAIMS)]


def claims_of(preset: str) -> list[Claim]:
    return [each for each in CLAIMS.values() if preset in each.presets]
