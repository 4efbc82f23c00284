"""A page for each learner, and one about the whole class for the instructor."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from ttt_course.classroom.learners import Learner
from ttt_course.classroom.marking.marks import (
    ABSENT,
    FAILED,
    MISSING,
    PASSED,
    UNFINISHED,
    UNTRIED,
    VERDICTS,
)
from ttt_course.classroom.marking.records import Record, common_faults
from ttt_course.classroom.pages import Html, page, table, tag

SUMMARY = Path("summary.html")
WHY = {
    ABSENT: "No notebook for this could be read.",
    UNFINISHED: "Its cell raised an error, ran out of time or memory, or was never reached.",
    MISSING: "Neither the function nor its check is in the notebook.",
    UNTRIED: "The code is as it was handed out.",
}


def places(learners: Iterable[Learner]) -> list[Path]:
    """For each learner, a file whose name any system allows, and that no other learner's shares."""
    found, used = [], Counter[str]()
    for learner in learners:
        name = re.sub(r"[^\w-]+", "_", learner.label).strip("_-")[:60] or "learner"
        count = used[name.casefold()] = used[name.casefold()] + 1
        found.append(Path("learners", name + f".{count}" * (count > 1) + ".html"))
    return found


def for_learner(one: Record, title: str, worth: Mapping[str, float]) -> bytes:
    rows, sections = [], []
    for i, (column, mark) in enumerate(one.marks.items()):
        points = f"{worth[column] * (mark.verdict == PASSED):g} of {worth[column]:g}"
        rows.append([tag("a", column, href=f"#answer-{i}"), mark.verdict, points])
        sections.append(tag("h2", f"{column} ", tag("small", points), id=f"answer-{i}"))
        sections += [tag("pre", mark.code)] * bool(mark.code)
        sections.append(Html(mark.card) if mark.card else tag("p", WHY.get(mark.verdict, "")))
    total = f"{one.points or 0:g} of {sum(worth.values()):g} points"
    return page(
        f"{title}: {one.learner.label}",
        tag("p", tag("b", "Nothing could be marked." if one.points is None else total)),
        *[tag("ul", *(tag("li", note) for note in one.notes))] * bool(one.notes),
        table("Marks", ["Exercise", "Verdict", "Points"], rows),
        *sections,
    )


def for_instructor(records: Sequence[Record], title: str, worth: Mapping[str, float]) -> bytes:
    files = dict(zip(map(id, records), places(one.learner for one in records), strict=True))

    def link(one: Record) -> Html:
        return tag("a", one.learner.label, href=quote(files[id(one)].as_posix()))

    def several(who: Sequence[Record]) -> Html:
        links = Html(", ".join(map(link, who)))
        return links if len(who) <= 3 else tag("details", tag("summary", "Show"), links)

    def section(heading: str, about: str, header: list[str], rows: list[list[object]]) -> Html:
        body = [tag("p", about, class_="aside"), table(heading, header, rows)]
        return tag("section", tag("h2", heading), *(body if rows else [tag("p", "None.")]))

    verdicts = [PASSED, FAILED, *reversed(VERDICTS[:-2])]
    tallies = {column: Counter(one.marks[column].verdict for one in records) for column in worth}
    return page(
        f"{title}: the class",
        tag(
            "p", "This page is for you. Give each learner only their own, from the learners folder."
        ),
        section(
            "The commonest faults",
            "Each is the likely cause that the check named.",
            ["Learners", "Exercise", "Fault", "Who"],
            [
                [len(who), _whole(e), _coded(f), several(who)]
                for e, f, who in common_faults(records)
            ],
        ),
        section(
            "The exercises",
            f"How many of the {len(records):,} learners had each verdict.",
            ["Exercise", *map(str.capitalize, verdicts)],
            [[_whole(column), *(tally[v] for v in verdicts)] for column, tally in tallies.items()],
        ),
        section(
            "Answers to look at",
            "The course shows its solutions to whoever asks. These signs have cost no marks.",
            ["Learner", "Sign"],
            [[link(one), _coded(flag)] for one in records for flag in one.flags],
        ),
        section(
            "The learners",
            f"Points are out of {sum(worth.values()):g}.",
            ["Learner", "Points", "Notes"],
            [
                [
                    link(one),
                    "none" if one.points is None else f"{one.points:g}",
                    "; ".join(one.notes),
                ]
                for one in records
            ],
        ),
    )


def _whole(id: str) -> Html:
    return tag("span", id, class_="whole")


def _coded(text: str) -> Html:
    """What is between backticks is code."""
    return tag("span", *(tag("code", t) if i % 2 else t for i, t in enumerate(text.split("`"))))
