"""The papers' experiments and claims, and the stored studies with their data."""

from ..runs import measures as measures  # the notebooks of 1.0 find it here
