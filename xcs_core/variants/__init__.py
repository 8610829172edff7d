"""A learner of one's own: CompiledXCS, PlainXCS, and what the two share."""
