"""The course's own board, with a web page in place of a notebook. It runs under Pyodide."""

import json
import sys
from collections.abc import Callable
from typing import Any

import comm


class NoIPython:
    """ipywidgets imports IPython only to find a notebook, and loading it would take seconds."""

    get_ipython = staticmethod(lambda: None)
    display = clear_output = InteractiveShell = HTML = None


def start(post: Callable[[str], None]) -> str:
    """Make the widgets, which `post` every change to the page. Returns the outermost one's id."""

    class ToThePage(comm.base_comm.BaseComm):
        def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
            post(json.dumps([self.comm_id, data]))

    vars(comm)["create_comm"] = ToThePage
    for name in ("IPython", "IPython.display", "IPython.core.interactiveshell"):
        sys.modules[name] = NoIPython  # type: ignore[assignment]

    from ttt import Game
    from ttt.agents.more.catalogue import LEVELS
    from ttt.widgets._page import sheet

    game = Game()
    menu = {name.title(): recipe.trained(game) for name, recipe in LEVELS.items()}
    return str(sheet(game, menu, "Medium").model_id)


def receive(message: str) -> None:
    id, data = json.loads(message)
    comm.get_comm_manager().comms[id].handle_msg({"content": {"data": data}, "buffers": []})
