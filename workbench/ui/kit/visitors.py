"""A visitor to the app: their cookie, their own folder, and the rules that their lab is on."""

import hashlib
import json
import re
import secrets
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import read_document, write_scratch
from workbench.ui.kit import paths

COOKIE = "workbench_visitor"


def named_in(cookies: str) -> str:
    """A browser with no cookie is a new visitor."""
    found = re.search(rf"\b{COOKIE}=([0-9a-f]{{32}})\b", cookies)
    return found[1] if found else secrets.token_hex(16)


def alias_of(visitor: str) -> str:
    """For names that others may see: the cookie itself opens the visitor's work."""
    return hashlib.sha256(visitor.encode()).hexdigest()[:16]


def _note(drafts: Path, given: Game) -> Path:
    return drafts / f"{given.fingerprint}.in-the-lab"


def note_rules(given: Game, game: Game, fault: str) -> None:
    noted = {"fault": fault} if fault else game._to_document()
    write_scratch(_note(paths.drafts_folder(), given), json.dumps(noted))


def rules_noted(folder: Path, visitor: str, given: Game) -> dict[str, Any] | None:
    path = _note(folder / paths.DRAFTS / visitor, given)
    noted = read_document(path) if path.exists() else None
    if noted and "fault" in noted:
        raise BadInput(f"Mend your rules first, under “Change the rules”. {noted['fault']}")
    return noted
