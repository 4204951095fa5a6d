"""One function of a script as it was written, and what all of a game's functions share."""

import ast
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

from workbench.engine.code.linking import lines_of, unmarked
from workbench.engine.code.syntax import definition, filled, generated, tree_of
from workbench.engine.errors import BadInput
from workbench.engine.language.kinds import Kind, Kinds
from workbench.engine.language.scope import Known, Scope
from workbench.engine.state.primitives import mark
from workbench.engine.state.questions import Part, Words


@dataclass
class Setting:
    """The game that is being lowered."""

    context: Mapping[str, Known]
    """The state, the rules and the dice, by the names that a move's parameters give them."""
    seats: int | Callable[[Any], int]
    moves: Sequence[FunctionType]
    numbered: tuple[FunctionType, FunctionType] | None
    """`legal_moves` and `apply`, for the game's moves that are written as numbers."""
    kinds: Kinds
    renamed: Mapping[CodeType, str]
    """The name under which a variant was given each of its functions."""
    effects: Mapping[str, FunctionType]
    card_field: str | None
    has_secret_turn: bool = False
    offered: set[str] = field(default_factory=set)
    """The names of the moves that some turn offers."""
    problems: dict[tuple[str, int, str], str] = field(default_factory=dict)
    """Each refusal in words, by its file, its line and its reason."""

    def name_of(self, move: FunctionType) -> str:
        function = unmarked(move)[0]
        return self.renamed.get(function.__code__, function.__name__.rstrip("_"))


class Source:
    def __init__(self, linked: FunctionType, given: Mapping[str, Known], setting: Setting) -> None:
        self.function, self._slot = unmarked(linked)
        tree = tree_of(self.function)
        if tree is None:
            raise BadInput(
                f"The text of {self.function.__name__} is not available, and moves and questions "
                "are made from their text. Write it in a file or a cell, and run that again."
            )
        self.tree, self.setting = tree, setting
        self.scope = Scope(self.function, given)
        self.scope.note(tree.body)
        self._numbers = itertools.count(1)

    def refuse(self, at: ast.AST, why: str) -> None:
        line = getattr(at, "lineno", self.tree.lineno)
        text = "".join(lines_of(self.function)[line - 1 : line]).strip()
        told = f"{self.function.__name__}, line {line}: {text}\n  {why}"
        self.setting.problems[self.function.__code__.co_filename, line, why] = told

    def new_name(self, role: str) -> str:
        return f"_{role}{next(self._numbers)}"

    def write(self, template: str, at: ast.AST, **holes: Any) -> list[ast.stmt]:
        """As `filled`. A hole that is given a function or a class is filled with a name for it."""
        for hole, value in holes.items():
            if callable(value):
                holes[hole] = ast.copy_location(
                    ast.Name(self.scope.name_for(value), ast.Load()), at
                )
        return filled(template, at, **holes)

    @property
    def seat_count(self) -> str:
        seats = self.setting.seats
        return f"{self.scope.name_for(seats)}(_rules)" if callable(seats) else str(seats)

    def members(self, enum: Any) -> str:
        """Something to loop over for an enum's numbers."""
        numbers = tuple(map(int, enum))
        span = range(numbers[0], numbers[-1] + 1) if numbers else range(0)
        return repr(span) if numbers == tuple(span) else self.scope.name_for(numbers)

    def numbered(self, part: Part, value: str) -> str:
        """Source for the number that stands for a part in a move."""
        is_word = isinstance(part.of, Words)
        return f"{self.scope.name_for(part.of)}.index({value})" if is_word else value

    def valued(self, part: Part, number: str) -> str:
        """Source for the part that a number stands for."""
        if isinstance(part.of, Words):
            return f"{self.scope.name_for(part.of)}[{number}]"
        return f"{number} > 0" if part.of is bool else number

    def number_of(self, kind: Kind, at: ast.AST) -> int:
        number = self.setting.kinds.number(kind)
        if number is None:
            self.refuse(
                at,
                f"Another move or question is called {kind.name!r}, and has other types or other "
                "secrets. Give this one a name of its own.",
            )
        return number or 0

    def made(self, parameters: Sequence[str], body: list[ast.stmt]) -> FunctionType:
        """A function that sees what this one sees, and stands at the same lines."""
        if self._slot is not None:
            body = [*self.write(f"MARK({self._slot})", self.tree, MARK=mark), *body]
        tree = definition(
            "rule", ", ".join(parameters), body or filled("pass", self.tree), self.tree
        )
        return generated(tree, self.function, self.scope.added)
