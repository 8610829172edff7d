"""The compiled learner, one file per idea in the papers. Start at `xcs.py`."""
