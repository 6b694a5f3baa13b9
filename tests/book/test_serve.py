"""The command that serves the site."""

import mimetypes
import sys
import threading
from http.client import HTTPConnection

import pytest

from book._runtime import serve


@pytest.fixture
def port(tmp_path):
    with serve.server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize(
    ("suffix", "kind"),
    [(".js", "javascript"), (".mjs", "javascript"), (".css", "css"), (".wasm", "wasm")],
)
def test_a_file_keeps_its_type_whatever_the_system_calls_it(
    suffix, kind, port, tmp_path, monkeypatch
):
    monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")  # as Windows' registry may
    assert mimetypes.guess_type(f"a{suffix}")[0] == "text/plain"
    (tmp_path / f"a{suffix}").touch()
    (connection := HTTPConnection("127.0.0.1", port)).request("GET", f"/a{suffix}")
    with connection.getresponse() as response:
        assert response.getheader("Content-Type").endswith(f"/{kind}")


def test_a_port_that_is_in_use_is_named_before_anything_is_built(port, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["serve", f"--port={port}"])
    monkeypatch.setattr(serve, "fetch", pytest.fail)
    with pytest.raises(SystemExit, match=f"port {port}.*--port"):
        serve.main()
