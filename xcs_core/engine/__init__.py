"""The compiled learner, one file per idea in the papers. Start reading at `xcs.py`."""
