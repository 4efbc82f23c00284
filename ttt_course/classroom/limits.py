"""Holding a learner's process, with all that it starts, to its share of the machine."""

import os
from contextlib import suppress

import psutil

# With no Python to work on, pip and uv refuse at once. conda and mamba only say what they would do.
NO_INSTALLING = dict.fromkeys(["PIP_PYTHON", "UV_PYTHON"], os.path.join(os.devnull, "python"))
NO_INSTALLING |= dict.fromkeys(["CONDA_DRY_RUN", "MAMBA_DRY_RUN"], "true")
ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def environment() -> dict[str, str]:
    return os.environ | NO_INSTALLING | ONE_CORE | {"MPLBACKEND": "agg"}


def family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def megabytes(pid: int) -> float:
    total = 0
    for process in family(pid):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 10**6
