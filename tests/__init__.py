"""The tests. As a package, this folder comes before any ``tests`` that a library installs."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
BOOK, SITE = ROOT / "book", ROOT / "_build" / "html"
NODE_MODULES = BOOK / "_runtime" / "node_modules"
