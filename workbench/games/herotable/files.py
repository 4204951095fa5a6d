"""Battles and rosters as TOML, JSON and a spreadsheet's CSV."""

import csv
import io
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomli_w

from workbench import BadInput
from workbench.games.herotable.battle import (
    SIDES,
    Battle,
    Heroband,
    checked_bands,
    numbered,
    stock_band,
)
from workbench.parts.files import (
    PathLike,
    check_format,
    find_header,
    guard_formula,
    parse_document,
    read_text,
    same_export,
    same_format,
    save,
    unguard_formula,
    unknown,
    validated,
)

VERSION = 1
SIZE_LIMIT = 1_000_000
SHIPPED = Path(__file__).with_name("battles")
SHEETS = (".csv", ".tsv", ".txt")
_KINDS = ("battle", "roster", "after-action")
_COLUMNS = tuple(Heroband.model_fields)
_NEEDED = ("name", "rank", "strength", "skill", "defense")
_OTHER_SPELLINGS = {"defence": "defense", "band": "name", "trait": "traits", "feat": "feats"}
# With our columns and no others, since a column of the user's own would be lost.
_SHEET = same_export("a roster", rf"\Aworkbench-roster version {VERSION}\W*{'.'.join(_COLUMNS)}\n")


def shipped_battle(name: str) -> Battle:
    names = sorted(path.stem for path in SHIPPED.glob("*.toml"))
    if name not in names:
        raise unknown("battle", name, names)
    return load_battle(SHIPPED / f"{name}.toml")


def load_roster(path: PathLike) -> tuple[Heroband, ...]:
    """The bands in a roster or a battle, or the survivors in an after-action report."""
    return _read(path)[0]


def with_roster(bands: Sequence[Heroband], path: PathLike) -> tuple[Heroband, ...]:
    """The bands once a roster has replaced the sides that it lists. A report's dead stay dead."""
    roster, is_sheet = load_roster(path), Path(path).suffix.lower() in SHEETS
    document = {} if is_sheet else parse_document(read_text(path, SIZE_LIMIT), path)
    is_report = document.get("format") == "workbench-after-action"
    rows = numbered(document.get("bands", []) if is_report else [])
    fought = [(row.get("side"), row.get("name")) for _, row in rows if isinstance(row, dict)]
    sides = {band.side for band in roster}
    others = (b for b in bands if b.side not in sides and (b.side, b.name) not in fought)
    return (*roster, *others)


def load_draft(path: PathLike) -> Battle:
    """As `load_battle`, but a side may be missing."""
    bands, rest = _read(path)
    return draft_battle(**{"name": Path(path).stem[:80], **rest}, bands=bands)


def draft_battle(bands: Any, **parts: Any) -> Battle:
    """A battle that is checked in every way but one: a side may have no band yet."""
    whole = make_battle(**parts, bands=[stock_band("mob", side) for side in SIDES])
    return whole.model_copy(update={"bands": checked_bands(numbered(bands))})


def load_battle(path: PathLike) -> Battle:
    """A battle; or a roster with both sides, on open ground."""
    bands, rest = _read(path)
    return make_battle(path, **{"name": Path(path).stem[:80], **rest}, bands=bands)


def make_battle(source: PathLike = "", **parts: Any) -> Battle:
    return validated(Battle, parts, source)


def _read(path: PathLike) -> tuple[tuple[Heroband, ...], dict[str, Any]]:
    text = read_text(path, SIZE_LIMIT)
    if Path(path).suffix.lower() in SHEETS:
        return checked_bands(_sheet_rows(text, path)), {}
    if text.startswith("# After action: "):
        raise BadInput(f"{path} is a report to read out. Save it as .json to load its survivors.")
    document = parse_document(text, path)
    kind = next((kind for kind in _KINDS if document.get("format") == f"workbench-{kind}"), None)
    if "format" in document or "version" in document:
        check_format({"format": "workbench-battle"} | document, path, kind or "battle", VERSION)
    if kind == "after-action":
        return checked_bands(numbered(document.get("survivors"), f"{path}, ")), {}
    for key in document.keys() - {"format", "version", *Battle.model_fields}:
        raise BadInput(f"{path}: {unknown('key', key, Battle.model_fields)}")
    rest: dict[str, Any] = {key: document[key] for key in ("name", "terrain") if key in document}
    return checked_bands(numbered(document.get("bands"), f"{path}, ")), rest


def _sheet_rows(text: str, path: PathLike) -> list[tuple[str, dict[str, str]]]:
    header, rows = _table(text, path)
    found = []
    for line, cells in rows:
        filled = {at: cell.strip() for at, cell in enumerate(cells) if cell.strip()}
        if max(filled, default=0) >= len(header):
            raise BadInput(f"{path}, row {line}: it has more cells than there are columns.")
        row = {header[at]: cell for at, cell in filled.items() if header[at] in _COLUMNS}
        if "name" in row:
            row["name"] = unguard_formula(row["name"])
        if row and [_column(cell) for cell in cells] != header:
            found.append((f"{path}, row {line}", row))
    if not found:
        raise BadInput(f"{path} has no bands under its header.")
    return found


def _column(title: str) -> str:
    word = title.strip().lower()
    return _OTHER_SPELLINGS.get(word, word)


def _table(text: str, path: PathLike) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The column titles, and the rows below them with their numbers."""
    if stated := re.match(r'"?workbench-roster version (\d{1,9})', text):
        check_format(
            {"format": "workbench-roster", "version": int(stated[1])}, path, "roster", VERSION
        )
    lines = io.StringIO(text).readlines()
    if not (found := find_header(lines, (*_NEEDED, "band", "defence"))):
        raise BadInput(f"{path} has no header row. It needs the columns {', '.join(_NEEDED)}.")
    above, separator = found
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True)
    try:
        header, rows = [*map(_column, next(reader))], list(enumerate(reader, above + 2))
    except csv.Error as error:
        raise BadInput(f"{path}, row {above + reader.line_num}: {error}.") from None
    _check_header(header, f"{path}, row {above + 1}")
    return header, rows


def _check_header(header: list[str], place: str) -> None:
    for title in filter(None, header):
        # A column of the user's own is ignored, but a misspelt one would silently lose its values.
        if title not in _COLUMNS and get_close_matches(
            title, set(_COLUMNS) - set(header), cutoff=0.8
        ):
            raise BadInput(f"{place}: {unknown('column', title, _COLUMNS)}")
        if title in _COLUMNS and header.count(title) > 1:
            raise BadInput(f"{place}: the column {title} is there twice.")
    for title in _NEEDED:
        if title not in header:
            raise BadInput(f"{place}: the column {title} is missing.")


def save_battle(battle: Battle, path: PathLike, *, overwrite: bool = False) -> Path:
    more = {"name": battle.name, "terrain": battle.terrain}
    return _write_toml(path, "battle", battle.bands, overwrite, **more)


def save_roster(bands: Sequence[Heroband], path: PathLike, *, overwrite: bool = False) -> Path:
    """As .toml, or as .csv for a spreadsheet."""
    if Path(path).suffix.lower() != ".csv":
        return _write_toml(path, "roster", bands, overwrite)
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerows([[f"workbench-roster version {VERSION}"], _COLUMNS])
    for band in bands:
        name = guard_formula(band.name)
        listed = {"name": name, "traits": ", ".join(band.traits), "feats": ", ".join(band.feats)}
        writer.writerow((band.model_dump() | listed).values())
    return save(path, "\ufeff" + sheet.getvalue(), _SHEET, overwrite)


def _write_toml(
    path: PathLike, kind: str, bands: Sequence[Heroband], overwrite: bool, **more: str
) -> Path:
    if Path(path).suffix.lower() != ".toml":
        endings = ".toml or .csv" if kind == "roster" else ".toml"
        raise BadInput(f"A {kind} file's name ends in {endings}, and {path} does not.")
    rows = [{"name": b.name, "side": b.side} | b.model_dump(exclude_defaults=True) for b in bands]
    document = {"format": f"workbench-{kind}", "version": VERSION, **more, "bands": rows}
    text = tomli_w.dumps(document, multiline_strings=True)
    return save(path, text, same_format(kind, VERSION), overwrite)
