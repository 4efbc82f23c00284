"""Turning an instructor's exercises into what is handed out, for `ttt homework`."""
