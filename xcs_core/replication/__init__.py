"""The papers' experiments and claims, and the one piece of code that gives verdicts."""
