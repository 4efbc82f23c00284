"""The saved lessons are whole, and what is derived from them is up to date."""

import re
import subprocess
import symtable
import sys
from pathlib import Path

import nbformat
import pytest
from lessons import solved

import start
from tools import refresh

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PROJECTS = sorted((ROOT / "notebooks" / "projects").glob("*.ipynb"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(path):
    return nbformat.read(path, as_version=4)


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


@pytest.mark.parametrize("path", LESSONS + PROJECTS, ids=lambda path: path.stem)
def test_a_lesson_is_saved_run_and_normalised(path):
    code = cells(path, "code")
    # nbval does not compare a cell that has no count, so a cleared notebook would pass it.
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert pictures >= (5 if path in LESSONS else 1)
    (board,) = code[-1].outputs
    assert board.data["text/plain"].startswith("<Board")
    assert "image/png" in board.data
    tidied = read(path)
    refresh.normalise(tidied)
    assert tidied == read(path)


@pytest.mark.parametrize("path", LESSONS + PROJECTS + PAGES, ids=lambda path: path.stem)
def test_links_lead_somewhere(path):
    markdown = [cell.source for cell in cells(path, "markdown")] if path not in PAGES else []
    text = "\n".join(markdown) or path.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text)
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_no_cell_depends_on_an_answer_or_is_harmed_by_one(path):
    """What an exercise defines is read by no other cell, until one has defined it anew."""
    answers = set()
    for cell in cells(path, "code"):
        table = symtable.symtable(cell.source, path.name, "exec")
        defined = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        if solved(cell.source):
            answers |= defined
        else:
            answers -= defined
            assert not answers & globals_read(table), cell.source


def globals_read(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(globals_read, table.get_children()))


def test_the_readme_lists_every_lesson_with_its_time():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert len(LESSONS) >= 8
    for path in LESSONS:
        (minutes,) = re.findall(
            r"Time:\*\* about (\d+)", "".join(c.source for c in read(path).cells)
        )
        assert re.search(rf"\(notebooks/{path.name}\).*\| {minutes} min \|", readme), path.name


@pytest.mark.slow
def test_the_readme_scoreboard_is_current(monkeypatch, trained):
    def rows(table):
        return [[text.strip() for text in line.split("|")[1:-1]] for line in table.splitlines()]

    monkeypatch.setattr(refresh, "ready_made", lambda name, game: trained(name))
    saved = refresh.SCOREBOARD.search((ROOT / "README.md").read_text(encoding="utf-8"))[0]
    for old, new in zip(rows(saved)[2:], rows(refresh.scoreboard())[2:], strict=True):
        if hasattr(trained(old[0]), "network"):  # its training rounds differently on each processor
            rates = [[float(text.rstrip("%")) for text in row[1:5]] for row in (old, new)]
            # Self-play turns a rounding difference into other games, as a new seed would. Over
            # twenty seeds, AlphaZero wins from 83% to 91% as O.
            assert rates[0] == pytest.approx(rates[1], abs=10 if old[0] == "alphazero" else 4)
            assert (old[0], old[-1]) == (new[0], new[-1])
        else:
            assert old == new


def test_the_references_settings_are_current():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert refresh.SETTINGS.search(reference)[0] == refresh.settings()


@pytest.mark.parametrize("page", ["README.md", "docs/environments.md"])
def test_the_examples_print_what_they_say(page, capsys):
    text = (ROOT / page).read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print.*  # (.*)", code, re.M)


def test_the_exported_figures_are_those_of_the_lessons():
    expected = {}
    for path in LESSONS:
        expected |= refresh.figures(read(path), path.name[:2])
    assert {path.name: path.read_bytes() for path in (ROOT / "figures").iterdir()} == expected


@pytest.mark.slow
def test_a_changed_number_fails_nbval(tmp_path):
    text = LESSONS[1].read_text(encoding="utf-8")
    changed = text.replace("V(empty board) = 0.2968", "V(empty board) = 0.2969")
    assert changed != text
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "changed.ipynb").write_text(changed, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", *start.NBVAL]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.search(r"\b1 failed, \d+ passed", result.stdout), result.stdout
    assert "0.2969" in result.stdout
