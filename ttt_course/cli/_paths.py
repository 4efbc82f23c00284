"""Paths as people type them, where the shell has not dealt with a `~`, and files to write."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ttt.storage.files import file_path, require_writable


class TypedPath(click.Path):
    def __init__(self, **options: Any) -> None:
        super().__init__(path_type=Path, **options)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            path = os.path.expanduser(value) if self.dir_okay else file_path(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
        return super().convert(path, param, ctx)


force_option = click.option("--force", is_flag=True, help="Replace what an earlier run wrote.")


def require_free(paths: Iterable[Path], force: bool) -> None:
    """Refuse now, and not after the work, a file that cannot or should not be written."""
    seen = set()
    for path in paths:
        if path.resolve() in seen:
            raise ValueError(f"{path} is named twice; give each file a name of its own")
        if path.exists() and not force:
            raise ValueError(f"{path} exists already; add --force to replace it, or name another")
        require_writable(path)
        seen.add(path.resolve())
