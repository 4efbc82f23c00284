"""The files of a folder, where a zip file is one more folder."""

import os
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

# By each file's place among the hand-ins: where it is on the disk, or else why it cannot be had.
Files = dict[PurePosixPath, Path | str]

WHOLE_CLASS, ONE_LEARNER = 10_000, 500  # MB, once unpacked
MOST_FILES, DEEPEST = 100_000, 3  # in one zip file; and zip files inside each other
ENCRYPTED = 0x1  # among the flags of a zip file's member
CLUTTER = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


def files_in(source: Path, scratch: Path, ours: Collection[Path]) -> Files:
    """Zip files are unpacked in `scratch`. `ours` are the command's own files, and are left out."""
    walker = _Walker(scratch, {path.resolve() for path in ours})
    folder = source if source.is_dir() else walker.unpacked(source, WHOLE_CLASS)
    return dict(walker.walk(folder, PurePosixPath(), 0))


class _Walker:
    def __init__(self, scratch: Path, ours: set[Path]) -> None:
        self._scratch, self._ours, self._room = scratch, ours, WHOLE_CLASS * 10**6

    def walk(
        self, folder: Path, place: PurePosixPath, depth: int
    ) -> Iterator[tuple[PurePosixPath, Path | str]]:
        entries = [entry for entry in sorted(folder.iterdir()) if not self._is_clutter(entry)]
        if not entries and place.parts:
            yield place / "nothing", ""  # so that its owner still gets a row
        for entry in entries:
            here = place / unicodedata.normalize("NFC", entry.name)  # macOS spells accents apart
            try:
                if entry.is_dir():
                    if not folder.resolve().is_relative_to(entry.resolve()):  # a link back up
                        yield from self.walk(entry, here, depth)
                elif not entry.is_file():
                    yield here, "it is not an ordinary file"
                elif entry.suffix.lower() != ".zip":
                    yield here, entry
                elif depth == DEEPEST:
                    yield here, f"it is a zip file inside {DEEPEST} others"
                else:
                    yield from self.walk(self.unpacked(entry, ONE_LEARNER), here, depth + 1)
            except (OSError, ValueError) as error:
                yield here, str(getattr(error, "strerror", None) or error)

    def unpacked(self, file: Path, limit: int) -> Path:
        """`extract` keeps every member inside the folder, whatever its name says."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                if size > limit * 10**6 or len(archive.infolist()) > MOST_FILES:
                    raise ValueError(f"{file.name} holds over {limit:,} MB or {MOST_FILES:,} files")
                if size > self._room:
                    raise ValueError(f"the zip files hold over {WHOLE_CLASS:,} MB in all")
                if any(member.flag_bits & ENCRYPTED for member in archive.infolist()):
                    raise zipfile.BadZipFile("it needs a password")
                self._room -= size
                for member in archive.infolist():
                    member.filename = _name(member)
                    archive.extract(member, folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ValueError(f"{file.name} cannot be opened as a zip file: {error}") from None
        return folder

    def _is_clutter(self, entry: Path) -> bool:
        hidden = entry.name.startswith(".") or entry.name.lower() in CLUTTER
        environment = os.path.exists(entry / "pyvenv.cfg")
        return hidden or environment or Path(os.path.realpath(entry)) in self._ours


def _name(member: zipfile.ZipInfo) -> str:
    """Some Windows tools write backslashes, and macOS writes UTF-8 without saying so."""
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return name
