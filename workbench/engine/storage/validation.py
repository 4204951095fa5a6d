"""Checking a file's fields with a pydantic model, and wording the first fault with its place."""

from typing import Annotated, Any, TypeVar

import pydantic

from workbench.engine.errors import BadInput, shorten, unknown

Model = TypeVar("Model", bound=pydantic.BaseModel)

Whole = Annotated[int, pydantic.BeforeValidator(lambda n: str(n) if isinstance(n, bool) else n)]
"""A whole number as people type it, such as 12, "12" or 12.0, but not `true`."""


class KnownKeys(pydantic.BaseModel, defer_build=True):
    """A model that refuses any other key, and suggests the nearest of its own."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_others(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return given


def validated(
    model: type[Model], document: object, place: object = "", *, key: str = "", entry: str = "entry"
) -> Model:
    """The document as a model, or `BadInput` such as "a.toml, skills, row 2: 'cost' is missing."

    `key` and `entry` are what this kind of file calls a field and an item of a list.
    """
    try:
        return model.model_validate(document)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
    path, reason = problem["loc"], problem["msg"].removeprefix("Value error, ").rstrip(".")
    steps = [f"{entry} {at + 1}" if isinstance(at, int) else f"{key} {shorten(at)}" for at in path]
    if problem["type"] == "missing":
        name = steps[-1] if isinstance(path[-1], int) else f"{key} {path[-1]!r}".strip()
        steps, reason = steps[:-1], f"{name} is missing"
    elif problem["type"] in ("model_type", "dict_type"):
        reason = f"it should hold names and values, not {shorten(repr(problem['input']))}"
    elif problem["type"] not in ("value_error", "too_short", "too_long", "extra_forbidden"):
        reason += f", not {shorten(repr(problem['input']))}"
    where = ", ".join(part.strip() for part in (str(place), *steps) if part)
    message = f"{where}: {reason}" if where else reason[0].upper() + reason[1:]
    raise BadInput(message + "." * (not message.endswith("?")))
