"""Voilà, set up to serve the page of `ttt serve` and to end cleanly at any moment."""

import logging
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import psutil
import zmq
from jupyter_server import DEFAULT_STATIC_FILES_PATH
from tornado.ioloop import IOLoop
from tornado.platform.asyncio import BaseAsyncIOLoop
from traitlets.config import Config
from voila.app import Voila

OWN_STYLES_ONLY = "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"


def run(page: Path, host: str, port: int, idle: int, no_browser: bool) -> None:
    """Serve the notebook until Ctrl-C, with a kernel for each visitor."""
    config = Config()
    config.Voila.update(ip=host, port=port, port_retries=0, open_browser=not no_browser)
    config.Voila.log_level = "ERROR"
    logging.getLogger("tornado").setLevel("ERROR")  # a page asks after its kernel until told 404
    config.Voila.tornado_settings = {
        # Voilà's page links to icons on the internet. We show none, and a hall may be offline.
        "headers": {"Content-Security-Policy": OWN_STYLES_ONLY},
        "ws_ping_timeout": 30_000,  # the most that Tornado takes without a warning
        "static_path": DEFAULT_STATIC_FILES_PATH,  # without it, the page for a 404 itself fails
    }
    config.VoilaConfiguration.prelaunch_hook = _give_cookie
    config.KernelManager.transport_encryption = "auto" if zmq.has("curve") else "disabled"
    config.MappingKernelManager.update(
        cull_idle_timeout=idle, cull_interval=max(1, idle // 10), cull_connected=True
    )
    Server.launch_instance([str(page)], config=config)


def _give_cookie(request: Any, **_: object) -> None:
    """Without this cookie, a page that is closing has its request to stop its kernel refused."""
    request.xsrf_token  # noqa: B018 (reading it sets the cookie)


class Server(Voila):
    """Voilà's own way of stopping fails if a kernel is half started or half ended."""

    def listen(self) -> None:
        """Ctrl-C stops the loop between two of its steps, and raises nothing inside one."""
        loop = cast(BaseAsyncIOLoop, IOLoop.current()).asyncio_loop
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(loop.stop))
        super().listen()

    def stop(self) -> None:
        """Kill every kernel: a game has nothing to save. A browser that we opened is left alone."""
        kernels = []
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if self.connection_dir in " ".join(child.cmdline()):
                    kernels.append(child)
                    child.kill()
        psutil.wait_procs(kernels, timeout=10)
        shutil.rmtree(self.connection_dir, ignore_errors=True)
