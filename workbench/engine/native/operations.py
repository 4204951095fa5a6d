"""Giving compiled code a meaning for an operator, a built-in or one of the engine's primitives.

Each is a plan: it takes the types of the arguments, and gives a signature and a function that
emits the code; or None, if it is not for those types.
"""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.core.errors import TypingError
from numba.core.imputils import lower_builtin
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global

from workbench.engine.native.functions import PRIMITIVES, draft_of, emit_call
from workbench.engine.native.types import Native, as_pointer

Plan = tuple[Any, Callable[..., Any]]


def _emitted(plan: Plan, context: Any, builder: Any, values: Any) -> Any:
    result = plan[1](context, builder, *values)
    return context.get_dummy_value() if plan[0].return_type == types.none else result


def defines(operation: Any, *classes: type) -> Callable[[Any], Any]:
    """Register a plan for an operator or a built-in, on types of these classes."""

    def register(plan: Callable[..., Plan | None]) -> Any:
        def generic(_self: Any, given: Any, keywords: Any) -> Any:
            fits = not keywords and len(given) == len(classes)
            made = fits and all(map(isinstance, given, classes)) and plan(*given)
            return made[0] if made else None

        def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
            return _emitted(plan(*call.args), context, builder, values)  # type: ignore[arg-type]

        members = {"generic": generic, "prefer_literal": True}
        infer_global(operation)(type("Template", (AbstractTemplate,), members))
        lower_builtin(operation, *classes)(emit)
        return plan

    return register


@as_pointer
class Intrinsic(Native):
    """A plan as something to call; with `owner`, as a method."""

    def __init__(self, name: str, plan: Callable[..., Plan], owner: Any = None) -> None:
        self.plan, self.owners = plan, () if owner is None else (owner,)
        super().__init__(f"{owner or 'wb'}.{name}")

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        given = (*self.owners, *arguments)
        most = self.plan.__code__.co_argcount
        if keywords or not most - len(self.plan.__defaults__ or ()) <= len(given) <= most:
            raise TypingError(f"{self.name} takes its arguments by position")
        call = self.plan(*given)[0]
        return signature(call.return_type, *call.args[len(self.owners) :])

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        plan = self.plan(*self.owners, *call.args)
        return _emitted(plan, context, builder, [this] * len(self.owners) + values)


def compiles(primitive: Any) -> Callable[[Callable[..., Plan]], None]:
    def register(plan: Callable[..., Plan]) -> None:
        PRIMITIVES[primitive] = Intrinsic(primitive.__name__, plan)

    return register


def require(condition: bool, message: str) -> None:
    if not condition:
        raise TypingError(message)


def call_of(function: Any, given: tuple[Any, ...]) -> Plan:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        return emit_call(context, builder, function, given, values)

    return signature(draft_of(function, given).gives, *given), emit
