"""Fetch Python for the page, build the pages that changed, and serve the site on this computer."""

import argparse
import mimetypes
import subprocess
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .fetch import HERE, SITE, fetch


class _Handler(SimpleHTTPRequestHandler):
    # Python's own table. Windows' registry may call a script text/plain, and then it does not run.
    extensions_map = mimetypes.MimeTypes().types_map[True]

    def log_message(self, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 64  # a page asks for many files at once


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server of a folder's files, which other computers cannot reach."""
    return _Server(("127.0.0.1", port), partial(_Handler, directory=folder))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m book._runtime.serve", description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    port = parser.parse_args().port
    try:
        listening = server(SITE, port)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot use port {port} ({error}). Pick another with --port, or PORT= for make.")
    with listening, suppress(KeyboardInterrupt):
        fetch(SITE)
        if subprocess.run([sys.executable, HERE.parent / "_ext" / "book_preview.py"]).returncode:
            sys.exit("The site was not built: see the messages above.")
        address = f"http://localhost:{listening.server_port}"
        print(f"The book is at {address}. Press Ctrl+C to stop.", flush=True)
        listening.serve_forever()


if __name__ == "__main__":
    main()
