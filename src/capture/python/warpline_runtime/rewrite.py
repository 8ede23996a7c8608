"""Wraps statements in `with` blocks, in the syntax tree, so that every line keeps its number."""

from __future__ import annotations

import _ast as ast  # The `ast` module would double the time that start-up takes.

from .plan import Region

# A builtin. Ending in two underscores keeps it from being mangled inside classes.
VISIT = "__warpline_region__"

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def wrap(tree: ast.Module, region: Region) -> bool:
    """Wrap the region's statements. False if no block has statements on just those lines.

    Of regions that nest, the outer must be wrapped first.
    """
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if not isinstance(block, list):
                continue
            if _wrap_in(block, region):
                return True
            pending += [statement for statement in block if _covers(statement, region)]
        pending += getattr(node, "handlers", []) + getattr(node, "cases", [])
    return False


def _first_line(statement: ast.stmt) -> int:
    if isinstance(statement, _DEFINITIONS) and statement.decorator_list:
        return statement.decorator_list[0].lineno
    return statement.lineno


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def _covers(statement: ast.stmt, region: Region) -> bool:
    return _first_line(statement) <= region.first and region.last <= _last_line(statement)


def _must_stay_first(block: list[ast.stmt], index: int) -> bool:
    statement = block[index]
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    # The engine leaves docstrings out, except one that shares its line with another statement.
    return (
        index == 0
        and isinstance(statement, ast.Expr)
        and isinstance(statement.value, ast.Constant)
        and isinstance(statement.value.value, str)
        and len(block) > 1
        and block[1].lineno == statement.end_lineno
    )


def _wrap_in(block: list[ast.stmt], region: Region) -> bool:
    touched = [
        index
        for index, statement in enumerate(block)
        if _first_line(statement) <= region.last
        and _last_line(statement) >= region.first
        and not _must_stay_first(block, index)
    ]
    if not touched:
        return False
    first, last = block[touched[0]], block[touched[-1]]
    if _first_line(first) < region.first or _last_line(last) > region.last:
        return False

    name = ast.Name(VISIT, ast.Load())
    index = ast.Constant(region.index)
    call = ast.Call(name, [index], [])
    wrapper = ast.With([ast.withitem(call, None)], block[touched[0] : touched[-1] + 1])
    for node in (name, index, call, wrapper):
        node.lineno = node.end_lineno = _first_line(first)
        node.col_offset = node.end_col_offset = first.col_offset
    wrapper.end_lineno, wrapper.end_col_offset = last.end_lineno, last.end_col_offset
    block[touched[0] : touched[-1] + 1] = [wrapper]
    return True
