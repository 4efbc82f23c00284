"""Build the whole web site: the book, the lessons in JupyterLite, and a page to play on.

    python tools/website.py [FOLDER]    the site goes in build/site, unless you name a folder

It needs npm and the network, once. Any file host can serve the result, from any path.
"""

import argparse
import json
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import nbformat

from tools import book, distribution
from tools.distribution import ROOT, run

WEB = ROOT / "tools" / "web"
EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
KERNEL = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}
SLOW = 90  # seconds, past which a notebook says how long it takes
NOTICE = (
    "> **You are running this in your browser.** The first cell takes a little while, to fetch "
    "Python. Your work is saved every few seconds, in this browser alone. Clearing its site data, "
    "or closing a private window, erases it. To keep it or hand it in, choose File ▸ Download."
)
TIME = " **Run All takes about {} minutes here**, much longer than with the course installed."


def add_live_parts(site: Path) -> None:
    distribution.assemble(site / "pyodide")
    with tempfile.TemporaryDirectory() as scratch:
        _jupyterlite(Path(scratch), site / "run")
    shutil.copytree(WEB / "play", site / "play", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "ttt" / "widgets" / "page.css", site / "play")
    (site / ".nojekyll").touch()  # or GitHub Pages leaves out the folders that begin with _


def for_the_browser(path: Path) -> None:
    """Name the browser's kernel, and say where work is kept. No cell is changed."""
    notebook = nbformat.read(path, as_version=4)
    seconds = json.loads((WEB / "seconds.json").read_text(encoding="utf-8"))[path.stem]
    notice = NOTICE + TIME.format(round(seconds / 60)) if seconds > SLOW else NOTICE
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(notice, id="in-your-browser"))
    notebook.metadata.kernelspec = KERNEL
    nbformat.write(notebook, path, split_lines=False)  # JupyterLite joins lines with commas


def _jupyterlite(scratch: Path, out: Path) -> None:
    run(sys.executable, "-m", "ttt", "lab", scratch / "files", "--copy-only")
    for path in scratch.rglob("*.ipynb"):
        for_the_browser(path)
    installed = Path(sysconfig.get_path("data"), "share", "jupyter", "labextensions")
    settings = {
        "apps": ["lab"],
        "federated_extensions": [str(installed / name) for name in EXTENSIONS],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    config = scratch / "jupyter_lite_config.json"
    config.write_text(json.dumps({"LiteBuildConfig": settings}), encoding="utf-8")
    for name in ("jupyter-lite.json", "overrides.json"):
        shutil.copy(WEB / name, scratch)
    run(sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={out}", folder=scratch)
    page, script = out / "lab" / "index.html", (WEB / "saving.js").read_text(encoding="utf-8")
    added = f'<link rel="icon" href="favicon.ico" /><script>{script}</script></head>'
    page.write_text(page.read_text(encoding="utf-8").replace("</head>", added), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "site")
    sys.exit(book.build(ROOT, parser.parse_args().folder, add_live_parts))
