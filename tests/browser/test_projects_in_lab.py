"""A project, worked as a learner would: untouched, then wrong, then right."""

from playwright.sync_api import expect

from ttt_course.answers import PROJECTS

ID = "project-alpha-beta"


def test_a_project_diagnoses_hints_passes_and_plays(lab):
    def answer(code):
        script = """code => jupyterapp.shell.currentWidget.content.widgets
            .find(cell => cell.model.sharedModel.source.startsWith("def value"))
            .model.sharedModel.setSource(code)"""
        lab.page.evaluate(script, f'{code}\n\n\nresult = check("{ID}", value)\nresult')
        lab.run_all()

    lab.open("projects/alpha_beta.ipynb")
    lab.run_all()
    note = lab.page.locator(".ttt-note")
    expect(note).to_contain_text("Not attempted yet.")

    answer(PROJECTS[ID].code().replace("game.turn(after) == me", "False"))
    expect(note).to_contain_text("✗ 3. The turn may stay")
    expect(note).to_contain_text("even when the turn has not changed")
    lab.page.set_viewport_size({"width": 640, "height": 900})
    assert note.evaluate("card => card.scrollWidth <= card.clientWidth")
    lab.page.set_viewport_size({"width": 1280, "height": 1100})

    answer(PROJECTS[ID].code())
    expect(note).to_contain_text("Correct.")
    expect(lab.page.locator(".jp-OutputArea table")).to_contain_text("Dots and boxes")
    board = lab.board()
    board.play_to_the_end()
    expect(board.part("status")).to_contain_text("O wins: Yours")
    assert lab.problems() == []
