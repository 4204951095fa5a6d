"""A variant's rules in words: the game's rulebook, with the variant's own rules in their places."""

import re

from workbench.engine.blame import blaming
from workbench.engine.code.linking import reachable
from workbench.engine.game import Game
from workbench.engine.variants.code_change import sentence_of
from workbench.engine.variants.extras import NewParagraph
from workbench.study.changes import NEEDING_A_SENTENCE, Outline, filled, in_words
from workbench.study.text import listed

OTHER_RULES = "Changed rules, which come before any other"
_PLACE = re.compile(r"\[(\w+)(?:: ((?:[^\[\]]|\[\w+\])*))?\]")
"""A rule's place: "[name]" for its docstring, or "[name: words]" for words that stand for it."""


def rulebook_of(game: Game) -> dict[str, str]:
    """Paragraphs of plain text by heading."""
    outline, written = Outline.of(game), _as_written(game)
    own = {
        name: code.sentence or f"(The designer will explain “{in_words(name)}”.)"
        for name, code in outline.code.items()
        if code.kind in NEEDING_A_SENTENCE
    }
    functions = game.base.functions
    places = {
        found[1]: heading
        for heading, text in written.items()
        for found in _PLACE.finditer(text)
        if found[1] in functions
    }

    def stated(found: re.Match[str]) -> str:
        if found[1] not in places:
            return found[0]
        return own.get(found[1]) or found[2] or sentence_of(functions[found[1]])

    book = {heading: _PLACE.sub(stated, text) for heading, text in written.items()}

    def add(heading: str, text: str) -> None:
        book[heading] = f"{book.get(heading, '')} {text}".strip()

    for name, sentence in own.items():
        if outline.code[name].kind != "rule":
            add(f"New {outline.code[name].kind}: {in_words(name)}", sentence)
        elif name not in places:
            add(_heading_of_caller(game, name, places), sentence)
    for paragraph in game._logic.added(NewParagraph).values():
        book |= {paragraph.heading: ""} if paragraph.replace else {}
        add(paragraph.heading, paragraph.text)
    return {heading: filled(text, outline.values) for heading, text in book.items() if text}


def _as_written(game: Game) -> dict[str, str]:
    """A game that has no rulebook gets a paragraph for each of its rules that has a docstring."""
    if write := game._logic.hooks["rulebook"]:
        with blaming(game, 0, 0):
            return {str(k): str(v) for k, v in write(game.rules).items() if v}
    given = game._definition
    parts = (given.setup, given.play, *given.moves, *(given.replaceable or ()))
    names = (f.__name__ for f in parts if f and f.__doc__ and f.__name__ in game.base.functions)
    return {in_words(name).capitalize(): f"[{name}]" for name in names}


def _heading_of_caller(game: Game, name: str, places: dict[str, str]) -> str:
    """A rule with no place of its own follows the one paragraph that rests on it, if any does."""
    functions = game._logic.public.functions
    headings = {h for other, h in places.items() if functions[name] in reachable(functions[other])}
    return headings.pop() if len(headings) == 1 else OTHER_RULES


def unworded_text(game: Game) -> str:
    """Names the changed rules that have no sentence to print; empty if there are none."""
    code = Outline.of(game).code
    names = [n for n, each in code.items() if each.kind in NEEDING_A_SENTENCE and not each.sentence]
    return (
        f"The rulebook has no sentence for {listed(names)}. Give "
        f"{'each function' if names[1:] else 'its function'} a new docstring that tells players "
        "the rule."
    ) * bool(names)
