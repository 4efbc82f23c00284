"""Reading JSON, and writing a file so that nothing can be lost."""

import errno
import json
import os
import secrets
import shutil
from pathlib import Path
from typing import Any


def file_path(typed: str | os.PathLike[str]) -> Path:
    """The file that is meant. `Path` alone would drop the slash that makes a name a folder's."""
    text = os.path.expanduser(typed)
    if text.endswith((os.sep, "/")):
        raise ValueError(f"{text} names a folder; give the name of a file")
    return Path(text)


def read_json(path: Path, limit: int | None = None) -> Any:
    """The contents of `path`, or a ValueError that says why there are none. `limit` is in MB."""
    if path.exists() and not path.is_file():
        raise ValueError("it is a folder" if path.is_dir() else "it is not an ordinary file")
    if limit and path.stat().st_size > limit * 10**6:
        raise ValueError(f"it is over the limit of {limit} MB")
    try:
        return json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise ValueError("it is not JSON, or is not saved as UTF-8 or UTF-16") from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise ValueError("it is empty") from None
        if not error.doc[: error.pos].strip():
            raise ValueError("it is not JSON") from None
        raise ValueError(f"it is cut short or damaged, at line {error.lineno}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError:
        raise ValueError("it has a number with thousands of digits") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards `path` holds either all of `data`, or whatever it held before."""
    path = _target(path)
    scratch = _beside(path)
    try:
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        scratch.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Find out now that `path` cannot be written, and not after an hour's work."""
    scratch = _beside(_target(path))
    try:
        scratch.touch(exist_ok=False)
        scratch.unlink()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.tmp")


def _target(path: Path) -> Path:
    path = Path(os.path.realpath(path))  # write through a link, and do not replace it
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is a folder or a device; give the name of a file")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only, so it is left as it is", str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
