"""Whose each file is: in a tidy folder, or as Canvas, Moodle or Gradescope lays a download out."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

import yaml

from ttt_course.classroom.archives import Files

MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_(?:\d{4,}_(?P<file>.+)|(?:text|link)\.html)", re.IGNORECASE
)
LATE = re.compile(r"_LATE(?=[_.])|_late(?=_\d+_\d{4})")
GRADESCOPE = PurePosixPath("submission_metadata.yml")
EXTRA = re.compile(r"\b(late|e-?mail|extension|resubmi|re-?sit)(e?d|s|ssions?|tted)?\b", re.I)
COURSE_FOLDERS = ("ttt-lessons", "notebooks", "projects", "library")


class Who(NamedTuple):
    """A person, with the `id` that a `system` knows them by."""

    name: str
    system: str = ""
    id: str = ""
    email: str = ""


@dataclass
class Learner:
    """`label` is the name, with the id too where two share one."""

    who: Who
    label: str
    files: Files = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Work(Protocol):
    """What is being collected."""

    def topics(self, place: PurePosixPath, file: Path | str) -> Collection[str]:
        """What the file is an answer to. One person seldom hands in two answers to one thing."""

    def owner(self, name: str) -> str | None:
        """The learner in a loose file's name, or "" if it has none. None for a helper's file."""


def learners(files: Files, name: str, work: Work) -> tuple[list[Learner], list[str]]:
    """The class in a folder called `name`, and what to tell the instructor of how it was read."""
    remarks = []
    while len(folders := _folders(files, work)) == 1:
        ((inner, inside),) = folders.items()
        loose = [p for p, file in files.items() if len(p.parts) == 1 and work.topics(p, file)]
        if loose or GRADESCOPE in files or _named_by_a_system(inner):
            break
        if not _is_a_class(inside, work, fewest=1):
            break
        if outside := sorted({place.parts[0] for place in files} - {inner}):
            remarks.append(f"{inner} holds the class, so this is left out: {_listed(outside)}.")
        files, name = inside, inner

    unnamed = [n for n in folders if not _named_by_a_system(n) and GRADESCOPE not in files]
    classes = [n for n in unnamed if _is_a_class(folders[n], work, fewest=2)]
    if len(classes) == len(folders) > 1:
        raise ValueError(
            f"each of {_listed(classes)} seems to hold a whole class; name one of them at a time"
        )
    found = _sort(files, name, work)
    _require_own_ids(found)
    names = {learner.who.name.casefold() for learner in found}
    mixed = len(unnamed) < sum(any(work.topics(*f) for f in one.files.items()) for one in found)
    for learner in found:
        doubts = [f"may be the same person as {name}" for name in _namesakes(learner, found)]
        if GRADESCOPE in files and not learner.who.system:
            doubts.append(f"is not listed in {GRADESCOPE}")
        for own in {learner.who.name, f"{learner.who.name}.zip"} & set(unnamed):
            people, several = _may_be_people(folders[own], work)
            others = {name.casefold() for name in people} - {learner.who.name.casefold()}
            odd = mixed or others & names or EXTRA.search(own) or own in classes
            if others and (odd or (several and len(folders) == 1)):
                doubt = f"holds {_listed(people)}, all taken as one learner's work"
                doubts.append(f"{doubt}; if those are learners, move them out or name that folder")
        learner.notes += doubts
        remarks += [f"{learner.label} {doubt}." for doubt in doubts]
    return found, remarks


def _require_own_ids(found: list[Learner]) -> None:
    """A name such as `kim_2024_1001_...` only looks like one of Canvas's."""
    first: dict[str, str] = {}
    for name, system, id, _ in (learner.who for learner in found):
        if system == "Canvas" and first.setdefault(id, name) != name:
            raise ValueError(
                f"the files' names look like Canvas's, but {first[id]} and {name} would share "
                f"the id {id}; put each learner's files in a folder of their own"
            )


def _namesakes(learner: Learner, everyone: list[Learner]) -> list[str]:
    """Those whose name this one repeats, as `Ann_v2` or `ann (1)` repeats `ann`."""
    again = r"[-_ ]*(\(\d+\))?([-_ ]+(v\d+|final|copy|new|late))*"
    return [
        other.label
        for other in everyone
        if other is not learner and not other.who.system
        if re.fullmatch(re.escape(other.who.name) + again, learner.who.name, re.IGNORECASE)
    ]


def _folders(files: Files, work: Work) -> dict[str, Files]:
    """Those that hold any work, each with its contents."""
    found: dict[str, Files] = defaultdict(dict)
    for place, file in files.items():
        if len(place.parts) > 1:
            found[place.parts[0]][PurePosixPath(*place.parts[1:])] = file
    return {n: f for n, f in found.items() if any(work.topics(*item) for item in f.items())}


def _is_a_class(files: Files, work: Work, fewest: int) -> bool:
    """Whether a system laid it out, or two people in it answer one thing, or it holds a class."""
    people = [one for one in _sort(files, "", work) if _is_a_person(one)]
    if sum(bool(one.who.system) for one in people) >= fewest:
        return True
    topics = ({t for item in one.files.items() for t in work.topics(*item)} for one in people)
    if any(count > 1 for count in Counter(t for some in topics for t in some).values()):
        return True
    folders = _folders(files, work)
    return len(folders) == 1 and _is_a_class(folders.popitem()[1], work, fewest)


def _may_be_people(files: Files, work: Work) -> tuple[list[str], bool]:
    """The names in a folder, and whether it is laid out like a class."""
    people = [one for one in _sort(files, "", work) if _is_a_person(one)]
    working = [one.label for one in people if any(work.topics(*f) for f in one.files.items())]
    return working, len(people) > 1 or bool(set(working) & set(_folders(files, work)))


def _is_a_person(learner: Learner) -> bool:
    return learner.who.name.lower() not in ("", *COURSE_FOLDERS)


def _sort(files: Files, unnamed: str, work: Work) -> list[Learner]:
    """Each top-level folder or file belongs to one learner, or on Gradescope to a group."""
    groups = _gradescope(files.get(GRADESCOPE))
    found: dict[Who, Learner] = {}
    loose, helpers = set(), {}
    for place, file in files.items():
        top, *below = place.parts
        if place == GRADESCOPE or (not below and top.lower().endswith(".csv")):
            continue
        if top in groups:
            people, own = groups[top], "" if below else top
        elif named := _named_by_a_system(top):
            people, own = [named[0]], named[1]
        elif below:
            people, own = [Who(re.sub(r"\.zip$", "", top, flags=re.IGNORECASE))], ""
        elif (owner := work.owner(top)) is None:
            helpers[top] = file
            continue
        else:
            people, own = [Who(owner or unnamed)], top
            loose.update(people)
        for who in people:
            learner = found.setdefault(who, Learner(who, who.name))
            inside = PurePosixPath(own, *below)
            learner.files[PurePosixPath(place) if inside in learner.files else inside] = file
            if who.system == "Canvas" and LATE.search(top) and not learner.notes:
                learner.notes.append("Canvas marks it as late")
    for who in loose:
        found[who].files |= dict(_helpers_of(who, loose, helpers))
    namesakes = Counter(who.name for who in found)
    for learner in found.values():
        if namesakes[learner.who.name] > 1 and (id := learner.who.id or learner.who.email):
            learner.label += f" ({id})"
    return sorted(found.values(), key=lambda learner: learner.label.casefold())


def _helpers_of(
    who: Who, everyone: Collection[Who], helpers: dict[str, Path | str]
) -> Iterator[tuple[PurePosixPath, Path | str]]:
    """`ann_helpers.py` is Ann's `helpers.py`, and a file with nobody's name is everybody's."""
    own = []
    for name, file in helpers.items():
        owners = [one.name for one in everyone if re.match(f"{re.escape(one.name)}[-_ ]", name)]
        if not owners:
            yield PurePosixPath(name), file
        elif max(owners, key=len) == who.name:
            own += [(name, file), (name.removeprefix(who.name).lstrip("-_ "), file)]
    yield from ((PurePosixPath(name), file) for name, file in own)


def _named_by_a_system(name: str) -> tuple[Who, str] | None:
    """The learner, and what they called the file. Canvas adds -1 to a name that is used again."""
    if found := MOODLE.fullmatch(name):
        return Who(found["name"], "Moodle", found["id"]), found["file"]
    if found := CANVAS.fullmatch(LATE.sub("", name, count=1)):
        file = re.sub(r"-\d+(?=\.py$)", "", found["file"] or name)
        return Who(found["name"], "Canvas", found["id"]), file
    return None


def _gradescope(metadata: Path | str | None) -> dict[str, list[Who]]:
    """Who handed in each of its folders. This loader reads every value as plain text."""
    if not isinstance(metadata, Path):
        return {}
    try:
        return {
            folder: [
                Who(one[":name"], "Gradescope", one.get(":sid", ""), one.get(":email", ""))
                for one in entry[":submitters"]
            ]
            for folder, entry in yaml.load(metadata.read_bytes(), yaml.BaseLoader).items()
            if entry[":submitters"]
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        advice = "export it again, or remove it to have the learners named after their folders"
        raise ValueError(f"{GRADESCOPE} does not list the submitters; {advice}") from None


def _listed(names: list[str]) -> str:
    first = ", ".join(names[:3])
    return f"{first} and {len(names) - 3} more" if len(names) > 3 else first
