"""Set up the build: strict kernels, and none of Jupyter Book's scripts that the book cannot use."""

import os
from typing import Any

from jupyter_client.manager import KernelManager
from sphinx.application import Sphinx

from mini_ml_book.checks import STRICT


def _drop_thebe(app: Sphinx) -> None:
    """The book runs no kernel in the page, and Thebe's set-up script fails when loaded twice."""
    for listeners in app.events.listeners.values():
        listeners[:] = [x for x in listeners if x.handler.__module__ != "sphinx_thebe"]


def _encrypt_kernels() -> None:
    """Newer kernels warn about a connection in plain text, and offer this setting."""
    if hasattr(KernelManager, "transport_encryption"):
        KernelManager.transport_encryption.default_value = "auto"


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", _drop_thebe, priority=0)
    _encrypt_kernels()
    os.environ[STRICT] = "1"  # the kernels inherit it, so a false claim stops the build
    return {"parallel_read_safe": True}
