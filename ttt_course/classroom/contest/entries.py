"""Finding the agent among a learner's files."""

import re
from pathlib import Path, PurePosixPath

from ttt_course.classroom.cells import cells_of
from ttt_course.classroom.learners import Learner

KINDS = (".py", ".ipynb", ".json")


class Entries:
    """An entry is a file or a notebook that defines `function`, or else a learner's only one."""

    def __init__(self, function: str) -> None:
        self._function = function

    def topics(self, place: PurePosixPath, file: Path | str) -> list[str]:
        is_an_agent = self._defines_it(place, file) or place.suffix.lower() == ".json"
        return ["an agent"] if is_an_agent else []

    def owner(self, name: str) -> str | None:
        stem = re.sub(r"(?<![a-z])(capstone|agent|player|entry)$", "", Path(name).stem, flags=re.I)
        return None if name.lower().endswith((".npy", ".npz")) else stem.strip("-_ ")

    def of(self, learner: Learner) -> Path:
        """Raises a ValueError that says why there is no one entry."""
        files = {
            place: file
            for place, file in learner.files.items()
            if isinstance(file, Path) and place.suffix.lower() in KINDS
        }
        found = {p: file for p, file in files.items() if self._defines_it(p, file)} or files
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            names = ", ".join(map(str, list(found)[:4]))
            raise ValueError(
                f"any of {names} might be the entry; only one may have {self._function}"
            )
        reasons = [why for why in learner.files.values() if isinstance(why, str) and why]
        raise ValueError(reasons[0] if reasons else "no .py file, notebook or saved agent is there")

    def _defines_it(self, place: PurePosixPath, file: Path | str) -> bool:
        if isinstance(file, str) or place.suffix.lower() not in (".py", ".ipynb"):
            return False
        if place.suffix.lower() == ".py":
            code = file.read_text(encoding="utf-8-sig", errors="replace")
        else:
            try:
                code = "\n".join(cells_of(file).code)
            except ValueError:
                return False
        name = re.escape(self._function)
        return bool(re.search(rf"^(def {name}\(|{name} *=)", code, re.MULTILINE))
