"""The lab's list of replaceable rules, each with source that runs when it is pasted."""

import ast

from markupsafe import Markup

from workbench.engine.game import Game
from workbench.ui.kit.markup import code, words
from workbench.ui.pages.summaries import functions_html


def rules_in_code(game: Game) -> Markup:
    name = next(iter(game.functions), "apply")
    how = (
        "To replace a rule, copy it into a notebook cell and edit it. Then pass it under its own "
        f"name, as in wb.lab(game.variant({name}={name}))."
    )
    return words("wb-muted", how) + functions_html(game, lambda text: code(_unannotated(text)))


def _unannotated(source: str) -> str:
    """Annotations name the game's types, which a notebook has not imported. Comments stay.

    Those of a move's parts are rules, so they stay too, in quotes.
    """
    raw, cuts = source.encode(), []

    def end_of(node: ast.expr) -> int:
        lines = raw.splitlines(keepends=True)[: (node.end_lineno or 1) - 1]
        return sum(map(len, lines)) + (node.end_col_offset or 0)

    try:
        tree = ast.parse(source)
    except SyntaxError:  # a line of a string at the margin keeps a nested function indented
        return source
    given = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    parts = [each for each in given[1:] if each.arg not in ("rules", "dice")]
    is_a_move = source.startswith("@wb.move")
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) and node.annotation:
            hint = ast.unparse(node.annotation).strip("'")
            kept = f': "{hint}"' if is_a_move and node in parts else ""
            cuts.append((b":", node.annotation, kept))
        elif isinstance(node, ast.FunctionDef) and node.returns:
            cuts.append((b"->", node.returns, ""))
    for end, mark, kept in sorted(((end_of(n), m, k) for m, n, k in cuts), reverse=True):
        raw = raw[: raw.rindex(mark, 0, end)].rstrip() + kept.encode() + raw[end:]
    return raw.decode()
