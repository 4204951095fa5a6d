"""An executed notebook's cells as blocks of HTML."""

from __future__ import annotations

import base64
import mimetypes
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_CODE = HtmlFormatter(nobackground=True)
CODE_STYLE = "\n".join(_CODE.get_token_style_defs(".highlight"))
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MARKDOWN = MarkdownIt("js-default")  # with tables, and with raw HTML left as text


class Block(NamedTuple):
    kind: Literal["prose", "code", "output"]
    html: str


def blocks(notebook: Any, folder: Path) -> list[Block]:
    """The page's body. Code that shows nothing shares one fold with the code after it."""
    found: list[Block] = []
    is_opening = True
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            found.append(Block("prose", _prose(cell, folder, drop_title=is_opening)))
            is_opening = False
        elif cell.cell_type == "code" and cell.source.strip():
            before = found.pop().html if found and found[-1].kind == "code" else ""
            found.append(Block("code", before + highlight(cell.source, PythonLexer(), _CODE)))
            found += [Block("output", html) for html in _outputs(cell)]
    return found


def _prose(cell: Any, folder: Path, *, drop_title: bool) -> str:
    tokens = _MARKDOWN.parse(cell.source)
    if drop_title and tokens and tokens[0].type == "heading_open":
        tokens = tokens[3:]
    for token in tokens:
        for child in token.children or []:
            if child.type == "image":
                child.attrs["src"] = _embedded(unquote(str(child.attrs["src"])), cell, folder)
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _embedded(source: str, cell: Any, folder: Path) -> str:
    """A picture as data, so that the page stands alone. One from the web shows as its text."""
    attached = cell.get("attachments", {}).get(source.removeprefix("attachment:"), {})
    for kind, data in attached.items():
        return f"data:{kind};base64,{data}"
    if source.startswith("data:"):
        return source
    kind = mimetypes.guess_type(source)[0] or ""
    if kind.startswith("image/") and (folder / source).is_file():
        return _data_address(kind, (folder / source).read_bytes())
    return "data:,"


def _data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _outputs(cell: Any) -> Iterator[str]:
    for output in cell.outputs:
        if output.output_type == "error":
            yield _preformatted(f"{output.ename}: {output.evalue}")
        elif output.output_type == "stream":
            yield _preformatted(output.text)
        elif output.metadata.get("workbench", {}).get("in_report", True):
            yield _richest(output.data)


def _richest(data: dict[str, Any]) -> str:
    if "text/html" in data:
        return str(data["text/html"])
    if "text/markdown" in data:
        return f'<div class="prose">{_MARKDOWN.render(data["text/markdown"])}</div>'
    if "image/svg+xml" in data:
        return (
            f'<img alt="" src="{_data_address("image/svg+xml", data["image/svg+xml"].encode())}">'
        )
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return f'<img alt="" src="data:{kind};base64,{escape(data[kind])}">'
    return _preformatted(data.get("text/plain", ""))


def _preformatted(text: str) -> str:
    return f"<pre>{escape(_COLOUR_CODES.sub('', text))}</pre>"
