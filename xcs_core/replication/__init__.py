"""The papers' experiments and claims, and the verdicts on them."""

from ..checks import one_of
from . import explanation_1999, paper_1998, paper_1999
from .claims import Claim

CLAIMS = {
    each.name: each
    for each in (*paper_1999.CLAIMS, *explanation_1999.CLAIMS, *paper_1998.CLAIMS)
}


def claim(name: str) -> Claim:
    """Look up a claim of the papers.

    Args:
        name: S1 to S20 (1999), or M1 to M14 (1998).

    Returns:
        The claim, which can `run` its experiment and `judge` the results.
    """
    if isinstance(name, str):
        name = name.strip().upper()
    return CLAIMS[one_of("claim", name, CLAIMS)]
