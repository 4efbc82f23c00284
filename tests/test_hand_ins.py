"""However a class is laid out, each notebook goes to its own learner. No kernel is started."""

import unicodedata

import pytest
from handins import LESSON, RIGHT, WRONG, notebook, write, zipped

from ttt_course.classroom import archives
from ttt_course.classroom.learners import learners
from ttt_course.classroom.marking.assignment import MARKS, Assignment
from ttt_course.classroom.marking.submissions import submissions_of

ANN, BO, STEM = notebook(RIGHT), notebook(WRONG), LESSON.removesuffix(".ipynb")
TIDY = {f"ann/{LESSON}": ANN, "ann/helpers.py": "ann's", f"bø/{LESSON}": BO}
CANVAS = {
    f"ann_41000_9900100_{STEM}-1.ipynb": ANN,
    "ann_41000_9900101_helpers-1.py": "ann's",
    f"bø_LATE_41001_9900102_{LESSON}": BO,
}
MOODLE = {
    "ann_7001_assignsubmission_file_/work.zip": zipped(
        {f"w/{LESSON}": ANN, "w/helpers.py": "ann's"}
    ),
    "ann_7001_assignsubmission_onlinetext_/onlinetext.html": "Hello",
    f"bø_7002_assignsubmission_file/{LESSON}": BO,
}
GRADESCOPE = {
    f"export/submission_11/{LESSON}": ANN,
    "export/submission_11/helpers.py": "ann's",
    f"export/submission_12/{LESSON}": BO,
    "export/submission_metadata.yml": "---\n"
    "submission_11:\n  :submitters:\n  - :name: ann\n    :sid: '007'\n  :score: 0.0\n"
    "submission_12:\n  :submitters:\n  - :name: bø\n  :created_at: !ruby/object:Time {}\n",
}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


LAYOUTS = {
    "tidy": TIDY,
    "one folder above": under("week 3", TIDY) | {"roster.csv": "", "read me.txt": "Hello"},
    "two folders above": under("autumn/week 3", TIDY),
    "a zip in the folder": {"week 3.zip": zipped(TIDY)},
    "from a Mac": TIDY | {f"__MACOSX/ann/._{LESSON}": "\0", ".DS_Store": "\0"},
    "loose": {f"ann_{LESSON}": ANN, "ann_helpers.py": "ann's", f"{STEM} - bø.ipynb": BO},
    "a zip each": {
        "ann.zip": zipped({LESSON: ANN, "helpers.py": "ann's"}),
        "bø.ZIP": zipped({f"ttt-lessons\\{LESSON}": BO}),
    },
    "Canvas": CANVAS,
    "Canvas, one folder above": under("submissions", CANVAS),
    "Canvas, with a zip": {
        "ann_41000_9900100_work.zip": zipped({LESSON: ANN, "helpers.py": "ann's"}),
        "bø_41001_9900102_homework (2).ipynb": BO,
    },
    "Moodle": MOODLE,
    "Moodle, with no folders": {
        f"ann_7001_assignsubmission_file_{LESSON}": ANN,
        "ann_7001_assignsubmission_file_helpers.py": "ann's",
        f"bø_7002_assignsubmission_file_{LESSON}": BO,
    },
    "Gradescope": GRADESCOPE,
}


def read(tmp_path, files, as_zip=False, lessons=()):
    """Each learner with their submissions, and what the instructor is told."""
    source = write(tmp_path / "class", {"all.zip": zipped(files)} if as_zip else files)
    assignment = Assignment(lessons, None)
    every = archives.files_in(source / "all.zip" if as_zip else source, tmp_path, [])
    found, remarks = learners(every, "class", assignment)
    return {one.label: submissions_of(one, assignment) for one in found}, " ".join(remarks)


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_as_the_tidy_one(tmp_path, layout, as_zip):
    found, _ = read(tmp_path, LAYOUTS[layout], as_zip)
    assert {who: [(one.cells, one.columns) for one in some] for who, some in found.items()} == {
        "ann": [([RIGHT], MARKS["02"])],
        "bø": [([WRONG], MARKS["02"])],
    }
    helpers = {
        who: [file.read_text() for place, file in one.beside.items() if str(place) == "helpers.py"]
        for who, (one,) in found.items()
    }
    assert helpers == {"ann": ["ann's"], "bø": []}


def test_one_learner_alone_is_not_taken_for_a_class(tmp_path):
    files = {f"ann/ttt-lessons/{LESSON}": ANN, "ann/ttt-lessons/projects/mcts.ipynb": notebook("1")}
    found, remarks = read(tmp_path, files | {f"ann/ttt-lessons/{STEM}.new.ipynb": BO})
    assert (list(found), remarks) == (["ann"], "")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({f"w/ann/{LESSON}": ANN, "w/bo/03_value_iteration.ipynb": notebook("1")}, "holds ann, bo"),
        (under("week 3", TIDY) | {f"answers/{LESSON}": ANN}, "week 3 holds ann, bø"),
        ({f"ann_{LESSON}": ANN, f"Ann_{STEM}_final.ipynb": BO}, "may be the same person as ann"),
        ({"ann.ipynb": ANN, "more/cat.ipynb": BO}, "more holds cat"),
        (TIDY | {"Late work/cat.ipynb": BO}, "Late work holds cat"),
        (TIDY | {f"more/ann_{LESSON}": BO}, "more holds ann"),
        (GRADESCOPE | {f"export/submission_13/{LESSON}": BO}, "submission_13 is not listed"),
    ],
)
def test_a_doubtful_layout_is_named(tmp_path, files, words):
    assert words in read(tmp_path, files)[1]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (under("monday", TIDY) | under("friday", CANVAS), "each of friday, monday"),
        ({f"kim_2024_1001_{LESSON}": ANN, f"li_2024_1002_{LESSON}": BO}, "would share the id 2024"),
        (GRADESCOPE | {"export/submission_metadata.yml": "- 1"}, "does not list the submitters"),
    ],
)
def test_a_layout_that_cannot_be_read_is_refused(tmp_path, files, words):
    with pytest.raises(ValueError, match=words):
        read(tmp_path, files)


def test_a_gradescope_group_gets_a_row_each(tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :name: ann\n  - :name: bo\n"
    found, _ = read(tmp_path, {f"submission_1/{LESSON}": ANN, "submission_metadata.yml": metadata})
    assert {who: one.cells for who, (one,) in found.items()} == {"ann": [RIGHT], "bo": [RIGHT]}


def test_an_accent_is_one_name_however_it_is_spelt(tmp_path):
    apart = unicodedata.normalize("NFD", "zoë")
    unflagged = zipped({f"{'x' * len(apart.encode())}_03.ipynb": BO}).replace(
        b"xxxxx", apart.encode()
    )
    found, _ = read(tmp_path, {f"zoë/{LESSON}": ANN, f"{apart}/work.zip": unflagged})
    assert sorted(one.name for one in found.pop("zoë")) == [LESSON, "work.zip/zoë_03.ipynb"]
    assert not found


def test_a_bad_zip_costs_only_its_own_learner(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "ONE_LEARNER", 1)
    deep = zipped({LESSON: ANN})
    for _ in range(archives.DEEPEST):
        deep = zipped({"again.zip": deep})
    locked = bytearray(zipped({LESSON: ANN}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1  # the flag of a member that is encrypted
    files = {
        "locked.zip": bytes(locked),
        "cut.zip": zipped(TIDY)[:-30],
        "big.zip": zipped({LESSON: ANN + " " * 10**6}),
        "deep.zip": deep,
        "climbing.zip": zipped({f"../../{LESSON}": ANN}),
    }
    found, _ = read(tmp_path, TIDY | files)
    reasons = {"cut": "as a zip file", "big": "over 1 MB", "deep": "inside 3", "locked": "password"}
    for who, words in reasons.items():
        assert words in found[who][0].notes[0]
    assert found["climbing"][0].cells == found["ann"][0].cells == [RIGHT]
    assert not list(tmp_path.parent.glob("*.ipynb"))


@pytest.mark.parametrize("typed", ["2", "02", " Lesson 2", LESSON, f"notebooks/{LESSON}", "2,02"])
def test_a_lesson_is_named_as_people_name_it(typed):
    assert Assignment([typed], None).asked == ["02"]


def test_a_notebook_of_two_whole_lessons_is_marked_for_both(tmp_path):
    cells = [f'check("{id}", f)' for id in MARKS["02"] + MARKS["03"]]
    found, _ = read(tmp_path, {"ann/all.ipynb": notebook(*cells)})
    assert found["ann"][0].columns == MARKS["02"] + MARKS["03"]
    found, _ = read(tmp_path, {}, lessons=["3"])
    assert found["ann"][0].columns == MARKS["03"]
