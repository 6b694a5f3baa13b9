"""Put the runtime into the site, unless it is there. The site may be built before or after."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
SITE = HERE.parents[1] / "_build" / "html"
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]  # Pyodide's


def version() -> str:
    """A name that changes with any pin or recipe, so that a browser may keep its files for ever."""
    names = ["package.json", "wheels.txt", "libraries.js", "reveal.js", "pack.js", "precompile.py"]
    recipes = [*(HERE / name for name in names), *sorted(HERE.glob("licences/*"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in recipes)).hexdigest()[:12]


def call(program: str, *arguments: object) -> None:
    found = shutil.which(program)
    if not found:
        sys.exit(f'The runtime needs {program}. Install Node.js, or run pip install ".[runtime]".')
    if subprocess.run([found, *map(str, arguments)], cwd=HERE).returncode:
        sys.exit("The runtime was not made: see the message above. Fetching it needs the network.")


def fetch_wheels(folder: Path) -> None:
    download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", *PLATFORM]
    call(sys.executable, "-m", "pip", *download, "-r", HERE / "wheels.txt", "-d", folder)


def fetch(site: Path) -> None:
    folder = site / "_static" / "runtime"
    index, files = folder / "index.json", folder / version()
    if files.exists() and index.exists() and files.name in index.read_text("utf-8"):
        print("The runtime is up to date.")
        return
    print("Fetching and packing the runtime, which takes about a minute.", flush=True)
    with TemporaryDirectory() as scratch:
        wheels, packed = Path(scratch, "wheels"), Path(scratch, "packed")
        call("npm", "install")
        fetch_wheels(wheels)
        call("node", HERE / "pack.js", wheels, packed)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(packed, files)
    shutil.move(files / "licences.txt", folder)
    sizes = {path.name: path.stat().st_size for path in sorted(files.iterdir())}
    index.write_text(json.dumps({"version": files.name, "sizes": sizes}), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m book._runtime.fetch", description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=SITE)
    fetch(parser.parse_args().site)
