"""Reading and saving a game's own files, such as maps, and wording what is wrong with them."""

from workbench.engine.errors import shorten, unknown
from workbench.engine.storage.files import (
    SEAL,
    SEAL_COMMENT,
    PathLike,
    check_format,
    never,
    parse_document,
    read_document,
    read_text,
    same_export,
    same_format,
    save,
)
from workbench.engine.storage.spreadsheet import find_header, guard_formula, unguard_formula
from workbench.engine.storage.validation import KnownKeys, Whole, validated

__all__ = [
    "SEAL",
    "SEAL_COMMENT",
    "KnownKeys",
    "PathLike",
    "Whole",
    "check_format",
    "find_header",
    "guard_formula",
    "never",
    "parse_document",
    "read_document",
    "read_text",
    "same_export",
    "same_format",
    "save",
    "shorten",
    "unguard_formula",
    "unknown",
    "validated",
]
