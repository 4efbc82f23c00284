"""The players of a contest: ours, and entrants, each of which has a process of its own."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

import psutil

from ttt.policy import Policy
from ttt.rules import Move, Position, Rules
from ttt_course.classroom import limits
from ttt_course.classroom.archives import Files
from ttt_course.classroom.contest import worker
from ttt_course.classroom.contest.games import move_name, moves_by_name

LOADING = 60  # seconds for an entry's file to run, which do not count against a move
LOOK = 0.1  # seconds between looks at its memory


class ForfeitError(Exception):
    """Why an entrant made no legal move."""


class StoppedError(ForfeitError):
    """Its process crashed, or had to be stopped."""


@dataclass
class Ours:
    name: str
    game: Rules
    policy: Policy

    def chances(
        self, state: Position, line: Sequence[Move], seed: int, asks: int = 1
    ) -> dict[Move, float]:
        return worker.mean_of_asks(self.game, self.policy, state, asks)

    def close(self) -> None:
        pass


class Entrant:
    """Its process starts when it is first asked, and again after it has had to be stopped."""

    def __init__(self, name: str, game: Rules, file: Path, terms: worker.Terms) -> None:
        self.name, self.game, self.file, self._terms = name, game, file, terms
        self._process: subprocess.Popen[bytes] | None = None
        self._next_look = 0.0

    def start(self) -> None:
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            env=limits.environment() | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        Thread(target=_pass_on, args=(self._process.stdout, self._replies), daemon=True).start()
        try:
            self._request([str(self.file), self._terms], LOADING, "to load")
        except ForfeitError:
            self.close()
            raise

    def chances(
        self, state: Position, line: Sequence[Move], seed: int, asks: int = 1
    ) -> dict[Move, float]:
        """`line` has the moves that lead to `state`."""
        if not self._process:
            self.start()
        legal = moves_by_name(self.game, state)
        request = [[move_name(move) for move in line], seed, asks]
        reply = self._request(request, self._terms.seconds * asks, "over a move")
        with suppress(KeyError, TypeError, ValueError):
            found = {legal[move]: float(p) for move, p in reply["chances"] if p > 0}
            if math.isclose(sum(found.values()), 1):
                return found
        raise self._stopped("its process sent something that is not a move")

    def close(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            for member in limits.family(process.pid) if process.poll() is None else ():
                with suppress(psutil.Error):
                    member.kill()
            with suppress(OSError):
                process.stdin.close()
            process.wait()

    def _request(self, request: object, seconds: float, doing: str) -> dict[str, Any]:
        assert self._process
        assert self._process.stdin
        with suppress(OSError):  # its end is closed, as the reply will show
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        deadline, reply = time.monotonic() + seconds, None
        while reply is None:
            if (left := deadline - time.monotonic()) <= 0:
                raise self._stopped(f"it took more than {seconds:g} s {doing}")
            with suppress(Empty):
                reply = self._replies.get(timeout=min(left, LOOK))
            if reply is None or time.monotonic() > self._next_look:
                self._next_look = time.monotonic() + 10 * LOOK
                if limits.megabytes(self._process.pid) > self._terms.megabytes:
                    raise self._stopped(f"it used more than {self._terms.megabytes:,} MB")
        try:
            answer = dict(json.loads(reply))
        except (TypeError, ValueError):
            raise self._stopped("its process crashed") from None
        if (error := answer.get("error")) is not None:
            raise ForfeitError(str(error))
        return answer

    def _stopped(self, why: str) -> StoppedError:
        self.close()
        return StoppedError(why)


Player = Entrant | Ours


def own_copy(files: Files, entry: Path, scratch: Path) -> Path:
    """The entry, with the learner's files beside it as they named them, where it can spoil none."""
    home, copy = Path(tempfile.mkdtemp(dir=scratch)), entry
    for place, file in files.items():
        if isinstance(file, Path):
            (home / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, home / place)
            copy = home / place if file == entry else copy
    return copy


def _pass_on(stream: IO[bytes], replies: "SimpleQueue[bytes]") -> None:
    with stream:
        while line := stream.readline(10**6):
            replies.put(line)
    replies.put(b"")
