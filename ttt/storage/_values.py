"""Objects, numbers, generators and arrays as JSON, and back.

Nothing that is read is trusted: each reader gives a sound value, or raises ValueError or TypeError.
"""

import base64
import random
import re
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ttt import checks, nn

TWISTER = struct.Struct(">625I")  # the Mersenne Twister's 624 words, and its place among them


@contextmanager
def inside(name: str) -> Iterator[None]:
    """Say where in the file a fault is."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise ValueError(f"in {name!r:.60}, {error}") from None


def mapping(data: object) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"there should be an object, not {data!r:.40}")
    return data


def fields(data: object, names: Collection[str]) -> dict[str, Any]:
    """An object with exactly these names."""
    found = mapping(data)
    for name in names:
        if name not in found:
            raise ValueError(f"{name!r} is missing")
    if len(found) > len(names):
        extra = next(name for name in found if name not in names)
        raise ValueError(f"{extra!r:.40} does not belong")
    return found


def items(data: object, length: int) -> list[Any]:
    if not isinstance(data, list) or len(data) != length:
        raise ValueError(f"there should be a list of {length}, not {data!r:.40}")
    return data


def number(data: object) -> float:
    return checks.number("a value", data)


def count(data: object) -> int:
    return checks.whole("a count", data, 0, 2**53)


def write_random(rng: random.Random) -> str:
    return TWISTER.pack(*rng.getstate()[1]).hex()


def restore_random(rng: random.Random, data: object) -> None:
    rng.setstate((3, TWISTER.unpack(_hexadecimal(data, TWISTER.size)), None))


def write_generator(rng: np.random.Generator) -> dict[str, Any]:
    """The two 128-bit numbers are text, because many JSON tools would round them."""
    state = rng.bit_generator.state
    spare = state["uinteger"] if state["has_uint32"] else None
    return {name: f"{state['state'][name]:032x}" for name in ("state", "inc")} | {"spare": spare}


def restore_generator(rng: np.random.Generator, data: object) -> None:
    found = fields(data, ("state", "inc", "spare"))
    spare = found["spare"]
    rng.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {name: int.from_bytes(_hexadecimal(found[name], 16)) for name in ("state", "inc")},
        "has_uint32": int(spare is not None),
        "uinteger": 0 if spare is None else checks.whole("spare", spare, 0, 2**32 - 1),
    }


def write_array(array: nn.Array) -> str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode()


def restore_array(array: nn.Array, data: Any) -> None:
    """Fill `array` in place, as the layers and the optimiser share it."""
    try:
        values = np.frombuffer(base64.b64decode(data, validate=True), "<f4")
    except (ValueError, TypeError):
        raise ValueError("an array is not Base64 text of 32-bit floats") from None
    if values.size != array.size:
        raise ValueError(f"an array has {values.size} numbers, but the settings need {array.size}")
    if not np.isfinite(values).all():
        raise ValueError("an array has a number that is not finite")
    array[...] = values.reshape(array.shape)


def _hexadecimal(data: object, size: int) -> bytes:
    if not isinstance(data, str) or not re.fullmatch(f"[0-9a-fA-F]{{{2 * size}}}", data):
        raise ValueError(f"there should be {2 * size} hexadecimal digits, not {data!r:.40}")
    return bytes.fromhex(data)
