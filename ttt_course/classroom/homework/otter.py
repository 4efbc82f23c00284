"""The bundle that otter-grader runs, and that Gradescope takes as an autograder."""

import importlib.metadata
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import ttt
from ttt_course.classroom.homework.homework import Homework

PACKAGE = Path(ttt.__file__).resolve().parent
TEST = """from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}
points = {points!r}
# Every case with its answer, and no solution.
MARKING = {marking!r}


@test_case(hidden=True)
def test_every_case(env):
    assert name in env, f"the notebook has no function called {{name}}"
    exec(MARKING, marking := {{"__name__": "__main__"}})
    result = marking["check"](marking["EXAMPLES"][name], env[name])
    assert result.passed, result
"""


def require_otter() -> None:
    if not importlib.util.find_spec("otter"):
        raise ValueError("this needs otter-grader; install it with: pip install otter-grader")


def bundle(homework: Homework, points: Mapping[str, float]) -> bytes:
    """The library goes in too, since Gradescope's machine has nowhere to install it from."""
    with tempfile.TemporaryDirectory() as scratch:
        (tests := Path(scratch, "tests")).mkdir()
        for name, marking in homework.marking.items():
            test = TEST.format(name=name, points=points[name], marking=marking)
            (tests / f"{name}.py").write_text(test, encoding="utf-8")
        left_out = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PACKAGE, Path(scratch, "ttt"), ignore=left_out)
        Path(scratch, "requirements.txt").write_text(_requirements(), encoding="utf-8")
        python = f"--python-version={sys.version_info.major}.{sys.version_info.minor}"
        command = [sys.executable, "-m", "otter", "generate", python, "ttt"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise ValueError(f"otter could not make the bundle: {done.stderr.strip()[-300:]}")
        return Path(scratch, "autograder.zip").read_bytes()


def _requirements() -> str:
    """What the library needs, as installed here. What it can do without has a marker, after `;`."""
    needs = [need for need in importlib.metadata.requires("ttt-course") or [] if ";" not in need]
    names = [re.split("[<>=~![]", need)[0] for need in needs]
    return "\n".join(f"{name}=={importlib.metadata.version(name)}" for name in names)
