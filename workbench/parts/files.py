"""Reading and saving a game's own files, such as maps, and wording what is wrong with them."""

from workbench.engine.errors import shorten as shorten, unknown as unknown
from workbench.engine.storage.files import (
    SEAL as SEAL,
    SEAL_COMMENT as SEAL_COMMENT,
    PathLike as PathLike,
    check_format as check_format,
    never as never,
    parse_document as parse_document,
    read_document as read_document,
    read_text as read_text,
    same_export as same_export,
    same_format as same_format,
    save as save,
)
from workbench.engine.storage.spreadsheet import (
    find_header as find_header,
    guard_formula as guard_formula,
    unguard_formula as unguard_formula,
)
from workbench.engine.storage.validation import (
    KnownKeys as KnownKeys,
    Whole as Whole,
    validated as validated,
)
