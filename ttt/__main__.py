"""`python -m ttt` is the `ttt` command."""

from importlib.metadata import entry_points

entry_points(group="console_scripts")["ttt"].load()(prog_name="ttt")
