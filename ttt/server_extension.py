"""A Jupyter server extension: a saved notebook holds a board's picture, and not its live view.

The view means nothing once its kernel has gone, yet JupyterLab would prefer it to the picture
beside it, and show only "model not found". Other people's widgets are left as they are.
"""

from typing import Any

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"
OURS = "ttt-live"  # in an output's metadata


def keep_pictures(notebook: Any) -> None:
    """A progress bar has no picture, so nothing of it is kept."""
    for cell in notebook.get("cells", []):
        for output in list(cell.get("outputs", [])):
            if output.get("metadata", {}).pop(OURS, False):
                output["data"].pop(LIVE_VIEW, None)
                if not output["data"]:
                    cell["outputs"].remove(output)


def _before_saving(model: Any, **_: object) -> None:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        keep_pictures(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
