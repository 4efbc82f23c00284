"""Putting a corrected lesson beside a learner's copy, once."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ttt.storage.files import read_json, write_atomically

RECORD = (
    ".ttt-versions.json"  # for each notebook: the version last given, and the name it was given
)


def offer_newer(
    folder: Path, notebooks: Mapping[str, str], fresh: Collection[str]
) -> dict[str, str]:
    """The name of each newer version that is waiting, by the old one's. `fresh` are just copied."""
    given: dict[str, tuple[str, str]] = {}
    with suppress(OSError, ValueError, AttributeError, TypeError):
        given = {n: (str(v), str(at)) for n, (v, at) in read_json(folder / RECORD).items()}
    before = dict(given)
    for name, text in notebooks.items():
        cells = _cells(json.loads(text))
        version = hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]
        if name not in fresh and given.get(name, [""])[0] == version:
            continue
        place = name
        if name not in fresh and (name in given or not _has_all(folder / name, cells)):
            places = (
                f"{name.removesuffix('.ipynb')}.new{n if n > 1 else ''}.ipynb" for n in count(1)
            )
            place = next(free for free in places if not os.path.lexists(folder / free))
            write_atomically(folder / place, text.encode())
        given[name] = version, place
    if given != before:
        write_atomically(folder / RECORD, json.dumps(given, indent=1).encode())
    return {n: at for n, (_, at) in given.items() if at != n and (folder / at).exists()}


def _cells(notebook: Any) -> list[str]:
    """New outputs alone do not make a new version."""
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def _has_all(theirs: Path, cells: list[str]) -> bool:
    """Where there is no record: whether it has each of today's cells, the exercises apart."""
    try:
        own = _cells(read_json(theirs))
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return all(cell in own or "\ncheck(" in cell for cell in cells)
