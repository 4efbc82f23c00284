"""Grading a folder of learners' notebooks, for `ttt grade`."""
