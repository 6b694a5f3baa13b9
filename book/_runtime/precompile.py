"""Turn the libraries into bytecode. It runs inside Pyodide, whose bytecode the page will need.

Most of Python's start in a browser is otherwise spent compiling the same source again.
"""

import marshal
import re
import sys
import warnings
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

_UNUSED = re.compile(r"/(tests|benchmarks|f2py|include)/|_tests\.|\.(pyi|pxd|a)$|/$|\.data/")
_LICENCE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING)", re.IGNORECASE)
_HEADER = MAGIC_NUMBER + bytes([1]) + bytes(11)  # says that there is no source to compare with


def _repack(name: str, *archives: Path) -> list[tuple[str, str]]:
    licences = []
    with ZipFile(f"/out/{name}", "w", ZIP_DEFLATED) as packed:
        for archive in map(ZipFile, archives):
            for file in archive.namelist():
                if _UNUSED.search(file):
                    continue
                content = archive.read(file)
                if _LICENCE.search(file):
                    licences.append((file, content.decode()))
                elif file.endswith(".py"):
                    code = compile(content, file, "exec", dont_inherit=True)
                    packed.writestr(f"{file}c", _HEADER + marshal.dumps(code))
                else:
                    packed.writestr(file, content)
    return licences


def pack() -> list[tuple[str, str]]:
    """Write the two archives. Return the name and text of each licence in the wheels."""
    warnings.simplefilter("ignore", SyntaxWarning)
    return [
        *_repack("python_stdlib.zip", Path("/lib/python{}{}.zip".format(*sys.version_info))),
        *_repack("wheels.zip", *sorted(Path("/wheels").iterdir())),
    ]
