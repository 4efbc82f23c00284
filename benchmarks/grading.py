"""Mark a made-up class, and see that every mark is the one intended.

python -m benchmarks.grading [LEARNERS] [LESSON]    by default 200, and lesson 02
"""

import csv
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZipFile

from ttt_course.answers import EXERCISES, LESSONS

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"


def hand_in(lesson: str, rng: random.Random) -> tuple[str, dict[str, str]]:
    """The whole lesson, with each exercise solved, wrong or untouched; and its marks."""
    notebook = json.loads((NOTEBOOKS / f"{LESSONS[lesson]}.ipynb").read_text(encoding="utf-8"))
    marks = {}
    for cell in notebook["cells"]:
        if call := re.search(r'^check\("(.*?)".*', "".join(cell["source"]), re.MULTILINE):
            exercise = EXERCISES[call[1]]
            answers = {"passed": exercise.code(), "failed": f"def {exercise.header}: return 0"}
            (marks[exercise.id],) = rng.choices([*answers, "not attempted"], [6, 3, 1])
            if answer := answers.get(marks[exercise.id]):
                cell["source"] = f"{answer}\n{call[0]}"
    return json.dumps(notebook), marks


def main(learners: str = "200", lesson: str = "02") -> None:
    rng, intended = random.Random(0), {}
    with tempfile.TemporaryDirectory() as folder:
        with ZipFile(Path(folder, "canvas.zip"), "w") as archive:
            for i in range(int(learners)):
                text, intended[f"learner{i}"] = hand_in(lesson, rng)
                name = f"learner{i}_{41000 + i}_{9900100 + i}_{LESSONS[lesson]}.ipynb"
                archive.writestr(name, text)
        began, options = time.monotonic(), ["--canvas", "marks.csv", "--feedback", "pages"]
        command = [sys.executable, "-m", "ttt", "grade", "canvas.zip", *options]
        subprocess.run(command, cwd=folder, check=True)
        seconds = time.monotonic() - began
        with Path(folder, "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["learner"]: row for row in csv.DictReader(file)}
    right = [rows[who][id] == mark for who in intended for id, mark in intended[who].items()]
    print(
        f"\n{learners} learners in {seconds:.0f} s; {sum(right)} of {len(right)} marks as intended"
    )
    sys.exit(not all(right))


if __name__ == "__main__":
    main(*sys.argv[1:])
