"""An executed notebook's cells as HTML, through nbconvert."""

import base64
import mimetypes
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_CODE = HtmlFormatter(nobackground=True)
CODE_STYLE = "\n".join(_CODE.get_token_style_defs(".highlight"))
_MARKDOWN = MarkdownIt("js-default")  # with tables, and with raw HTML left as text
_TEMPLATE = Path(__file__).with_name("templates") / "cells.html"
_FORMATS = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg", "text/plain"]


def cells_html(notebook: Any, folder: Path) -> str:
    """The page's body, less the notebook's title. Cells of code with no output share one fold."""
    from nbconvert import TemplateExporter
    from traitlets.config import Config

    opening = next((cell for cell in notebook.cells if cell.cell_type == "markdown"), None)

    # nbconvert's own Markdown passes raw HTML on, and loses a picture from a parent folder.
    def prose(text: str, cell: Any) -> str:
        tokens = _MARKDOWN.parse(text)
        if cell == opening and tokens and tokens[0].type == "heading_open":
            tokens = tokens[3:]
        for child in (child for token in tokens for child in token.children or []):
            if child.type == "image":
                child.attrs["src"] = _embedded(unquote(str(child.attrs["src"])), cell, folder)
        return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))

    exporter = TemplateExporter(
        Config(NbConvertBase=Config(display_data_priority=_FORMATS)),
        raw_template=_TEMPLATE.read_text(encoding="utf-8"),
        default_preprocessors=[],
        filters={"prose": prose, "code": lambda text: highlight(text, PythonLexer(), _CODE)},
    )
    body: str = exporter.from_notebook_node(notebook)[0]
    return body.replace('</details><details class="code"><summary>Code</summary>', "")


def _embedded(source: str, cell: Any, folder: Path) -> str:
    """A picture as data, so that the page stands alone. One from the web shows as its text."""
    attached = cell.get("attachments", {}).get(source.removeprefix("attachment:"), {})
    for kind, data in attached.items():
        return f"data:{kind};base64,{data}"
    if source.startswith("data:"):
        return source
    kind = mimetypes.guess_type(source)[0] or ""
    if kind.startswith("image/") and (folder / source).is_file():
        return f"data:{kind};base64,{base64.b64encode((folder / source).read_bytes()).decode()}"
    return "data:,"
