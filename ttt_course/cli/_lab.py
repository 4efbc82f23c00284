"""`ttt lab`."""

import os
import re
from pathlib import Path

import click

import ttt
from ttt.storage.files import write_atomically
from ttt_course.cli._newer import offer_newer
from ttt_course.cli._paths import TypedPath
from ttt_course.cli._terminal import printable, say

LIBRARY = Path(ttt.__file__).resolve().parent
# A wheel carries notebooks/ and docs/ inside the package. In a checkout they lie beside it.
COPIES = Path(__file__).resolve().parent.parent / "_copies"
COURSE = COPIES if COPIES.is_dir() else LIBRARY.parent
LINK = re.compile(r"\]\(\.\./(ttt|docs)/([\w/-]+\.(?:py|md))")
PAGE_LINK = re.compile(r"\]\(([\w-]+\.md)")
READING = "library"  # not "ttt", or Python would import these copies in place of the package


@click.command()
@click.argument("folder", type=TypedPath(file_okay=False), default="ttt-lessons")
@click.option("--copy-only", is_flag=True, help="Copy the lessons, and do not open JupyterLab.")
@click.option("--port", type=click.IntRange(0, 65535), default=8888, help="JupyterLab's port.")
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open a browser.")
def lab(folder: Path, copy_only: bool, port: int, no_browser: bool) -> None:
    """Copy the lessons and projects to a folder, and open JupyterLab there.

    FOLDER is ttt-lessons unless you name another. A file that is already there is never
    changed, so run the same command to carry on. To get a lesson back as it was, rename yours.
    A newer version of a lesson is put beside yours.
    """
    lessons, others = _course()
    missing = {n: text for n, text in (lessons | others).items() if not os.path.lexists(folder / n)}
    for name, text in missing.items():
        write_atomically(folder / name, text.encode())
    copied = len(lessons.keys() & missing)
    kept = len(lessons) - copied
    say(f"Lessons in {printable(folder)}: {copied} copied, {kept} kept as they were.")
    notebooks = {n: text for n, text in (lessons | others).items() if n.endswith(".ipynb")}
    if newer := offer_newer(folder, notebooks, missing):
        say("These have a newer version. Yours is unchanged, and the new one is beside it:")
    for name, beside in newer.items():
        say(f"  {name}  ->  {printable(beside)}")
    if copy_only:
        return

    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel must be this Python
    from jupyterlab.labapp import LabApp

    options = ["--ip=127.0.0.1", f"--port={port}", *["--no-browser"] * no_browser]
    if not kept:  # otherwise JupyterLab reopens whatever was open before
        options.append(f"--LabApp.default_url=/lab/tree/{min(lessons)}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # usual in a container
        options.append("--allow-root")
    os.chdir(folder)
    LabApp.launch_instance([*options, f"--ServerApp.root_dir={Path.cwd()}"])


def _course() -> tuple[dict[str, str], dict[str, str]]:
    """The lessons; then the projects, and the files linked for reading. Each is by its path."""
    lessons, linked = {}, []
    for path in sorted(COURSE.glob("notebooks/[0-9][0-9]_*.ipynb")):
        text = path.read_text(encoding="utf-8")
        linked += LINK.findall(text)
        lessons[path.name] = LINK.sub(rf"]({READING}/\2", text)
    if not lessons:
        raise ValueError("this installation has no lessons in it; install the course again")
    projects = sorted(COURSE.glob("notebooks/projects/*.ipynb"))
    reading = {f"projects/{path.name}": path.read_text(encoding="utf-8") for path in projects}
    while linked:
        home, name = linked.pop()
        if f"{READING}/{name}" not in reading:
            source = (LIBRARY if home == "ttt" else COURSE / "docs") / name
            text = source.read_text(encoding="utf-8")
            reading[f"{READING}/{name}"] = text.replace("](../notebooks/", "](../")
            linked += [("docs", page) for page in PAGE_LINK.findall(text)]
    return lessons, reading
