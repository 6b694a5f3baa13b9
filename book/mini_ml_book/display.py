"""Put an output before the reader: in a notebook, in the page or on a console."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

# The page adds a listener while it runs a cell. The last one takes each output and its metadata.
listeners: list[Callable[[Mapping[str, Any], Mapping[str, Any]], None]] = []


def notebook() -> Any:
    """The IPython shell that runs this code, or None. Asking imports nothing."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def running_cell() -> object:
    """Something that differs from one run of a cell to the next. None on a console."""
    return listeners[-1] if listeners else getattr(notebook(), "execution_count", None)


def show(bundle: Mapping[str, Any], metadata: Mapping[str, Any] | None = None) -> None:
    """Display the richest form in a notebook or the page, and the plain text anywhere else."""
    if listeners:
        listeners[-1](bundle, metadata or {})
    elif notebook():
        from IPython.display import display

        display(dict(bundle), metadata=metadata, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # cp1252 has no ✓
        print(bundle["text/plain"].encode(encoding, "replace").decode(encoding))


def quote(text: object, limit: int = 200) -> str:
    """Text as inline code. Nothing in it can end the code, and so nothing can become markup."""
    line = " ".join(str(text).replace("`", "'").split())
    line = "".join(letter if letter.isprintable() else "?" for letter in line).rstrip("\\")
    return f"`{line[:limit]}…`" if len(line) > limit else f"`{line or ' '}`"


def show_markdown(text: str) -> None:
    show({"text/markdown": text, "text/plain": text})


def verdict_text(title: str, verdict: str, remark: str) -> str:
    """Markdown that opens with whether the answer is "right", "blank" or neither."""
    openings = {"blank": f"○ **{title} is not answered yet.**", "right": "✓ **Right.**"}
    return f"{openings.get(verdict, '✗ **Not yet.**')} {remark}".strip().replace(" \n\n", "\n\n")


def show_verdict(text: str, number: str, verdict: str) -> None:
    """Display Markdown, and let the page know whether ``number`` is "right", "wrong" or "blank"."""
    metadata = {"number": number, "verdict": verdict} if listeners else None
    show({"text/markdown": text, "text/plain": text}, metadata)
