"""The book builds with no warning, and reads whole in a browser with no network."""

import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tools import book

ROOT = Path(__file__).parents[2]


def test_every_lesson_has_its_formulas_and_pictures_and_can_be_found(browser, site):
    page, problems, site = browser.new_page(), [], site[0].as_uri()
    page.on("request", lambda request: request.url.startswith(site) or problems.append(request.url))
    page.on("requestfailed", lambda request: problems.append(request.url))
    lessons = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
    page.goto(f"{site}/index.html")
    for name in lessons:
        page.locator(".right-next").click()
        page.wait_for_url(f"**/{name}.html")
        page.evaluate("MathJax.startup.promise")
        article = page.locator("article")
        assert article.locator("mjx-container").count() == article.locator(".math").count() > 10
        assert article.locator("mjx-merror").count() == 0
        assert article.locator(".cell_output img").count() >= 5
        assert article.locator(".cell").last.locator("img").count() == 1  # the board
        texts = article.locator("img").evaluate_all("all => all.map(picture => picture.alt)")
        assert [text for text in texts if ".png" in text or " " not in text] == []
        assert (
            article.locator(".cell")
            .last.locator("a")
            .get_attribute("href")
            .endswith(f"={name}.ipynb")
        )
        prose = article.locator("section > p, details > p, li").all_inner_texts()
        assert [text for text in prose if re.search(r"[$\\]|\*\*", text)] == []
    page.goto(f"{site}/docs/reference.html")
    expect(page.locator("article")).to_contain_text("best_response(game, policy)")
    assert problems == []
    page.goto(f"{site}/search.html?q=Hoeffding")
    expect(page.locator("#search-results")).to_contain_text("Monte Carlo tree search")
    page.close()


@pytest.mark.parametrize(
    "name", ["notebooks/06_q_learning", "notebooks/14_alphazero_in_small", "index"]
)
def test_on_a_phone_nothing_is_cut_off_without_a_sign_or_too_small_to_read(visit, name):
    page = visit(f"{name}.html", viewport={"width": 390, "height": 800}, is_mobile=True)
    page.evaluate("window.MathJax?.startup?.promise")
    expect(page.get_by_text("Scroll sideways").locator("visible=true").first).to_be_visible()
    cut_off = """() => [...document.querySelectorAll("article :is(mjx-math, table, img)")]
        .filter(part => {
            const { left, right } = part.getBoundingClientRect();
            return left < 0 || (right > 391 && !part.closest(".ttt-scrolls"));
        })
        .map(part => part.outerHTML.slice(0, 80))"""
    assert page.evaluate(cut_off) == []
    assert name == "index" or page.locator(".ttt-scrolls > .math").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    # Figures are drawn at 144 dots an inch, so a label of 9 points is 18 dots high.
    sizes = "all => all.map(picture => 18 * picture.clientWidth / picture.naturalWidth)"
    labels = page.locator(".cell:not(.tag_live) .cell_output img").evaluate_all(sizes)
    assert min(labels, default=9) >= 8.9

    page.locator(".secondary-toggle").locator("visible=true").click()
    drawer = page.locator("dialog[open]")
    link = drawer.locator("a[href^='#']").last
    section = link.get_attribute("href")
    link.click()
    expect(drawer).to_have_count(0)
    expect(page.locator(section)).to_be_in_viewport()


def test_a_lesson_and_the_whole_course_can_be_downloaded(visit):
    page = visit("notebooks/projects/mcts.html")
    with page.expect_download() as lesson:
        page.get_by_role("link", name="Download", exact=True).click()
    assert lesson.value.path().read_bytes() == (ROOT / "notebooks/projects/mcts.ipynb").read_bytes()
    with (page := visit("index.html")).expect_download() as course:
        page.get_by_role("link", name="Download the course").click()
    names = set(zipfile.ZipFile(course.value.path()).namelist())
    code = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("ttt*/**/*.py")}
    assert {f"ttt-course/{name}" for name in code} <= names
    for name in ("start.py", "pyproject.toml", "ttt/rules.py", "notebooks/01_the_game.ipynb"):
        assert f"ttt-course/{name}" in names


def test_the_book_alone_offers_nothing_that_it_lacks():
    notebook = nbformat.read(ROOT / "notebooks" / "01_the_game.ipynb", as_version=4)
    book.to_read(notebook, "01_the_game.ipynb", live=False)
    links = re.findall('href="(.*?)"', notebook.cells[0].source)
    assert links == ["../index.html", "../download/01_the_game.ipynb"]


def test_a_warning_fails_the_build_and_other_files_are_safe(tmp_path, capfd):
    course, site = tmp_path / "course", tmp_path / "site"
    shutil.copytree(ROOT / "docs", course / "docs")
    shutil.copy(ROOT / "CHANGELOG.md", course)
    (course / "README.md").write_text("# Title\n\n[A dead link](nowhere.md)\n")
    assert book.build(course, site) != 0
    assert "nowhere.md" in capfd.readouterr().err
    assert not site.exists()
    with pytest.raises(SystemExit, match="holds something other than the book"):
        book.build(course, course)
