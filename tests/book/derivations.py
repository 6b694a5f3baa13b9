"""The arguments of every call of ``derive`` in the book, found without running the notebooks."""

import ast
from unittest.mock import MagicMock

from mini_ml_book.notebooks import code, outputs
from mini_ml_book.proofs.render.chain import MIME_TYPE


def _names(node, context):
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _defined(statement):
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return (
        _names(statement, ast.Store) if isinstance(statement, ast.Assign | ast.AugAssign) else set()
    )


def _wanted(statement):
    """The names that a statement takes from the statements before it."""
    own = {n.arg for n in ast.walk(statement) if isinstance(n, ast.arg)}
    for node in ast.walk(statement):
        if isinstance(node, ast.For | ast.comprehension):
            own |= _names(node.target, ast.Store)
    changed = _defined(statement) if isinstance(statement, ast.AugAssign) else set()
    return (_names(statement, ast.Load) | changed) - own - {"derive"}


def derivations(path):
    """Run each statement that calls ``derive``, and only those others that it needs."""
    statements = [
        s for source in code(path) if "%" not in source[:1] for s in ast.parse(source).body
    ]
    needed, wanted = [], set()
    for statement in reversed(statements):
        refused = isinstance(statement, ast.Try)  # a chapter shows that a false step is refused
        if ("derive" in _names(statement, ast.Load) and not refused) or _defined(
            statement
        ) & wanted:
            needed.insert(0, statement)
            wanted = wanted - _defined(statement) | _wanted(statement)
    derive, names = MagicMock(), {}
    for statement in needed:
        names["derive"] = derive
        exec(compile(ast.Module([statement], []), path.name, "exec"), names)
    shown = [o for o in outputs(path) if MIME_TYPE in o.get("data", {})]
    assert derive.call_count >= len(shown), f"Not every derivation of {path.name} was found."
    return [(call.args, call.kwargs) for call in derive.call_args_list]
