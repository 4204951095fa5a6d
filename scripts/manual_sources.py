"""MkDocs hooks that bring into the site what the manual links to outside docs/.

The README is its first page, and a source file or a notebook becomes a page under source/.
"""

import json
import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]
PAGES = {ROOT / "README.md": "index.md", ROOT / "CHANGELOG.md": "changelog.md"}
LINK = re.compile(r"(?s:```.*?```)|\]\((?!\w+:)([^)#\s]+)")


def address_of(path: Path) -> str:
    if path.is_relative_to(ROOT / "docs"):
        return path.relative_to(ROOT / "docs").as_posix()
    return PAGES.get(path) or f"source/{path.relative_to(ROOT).as_posix()}.md"


def markdown_of(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    if path.suffix != ".ipynb":
        heading = f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT).as_posix()}`"
        return f"{heading}\n\n````{path.suffix[1:]}\n{text}````\n"
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    return "\n\n".join(f"```python\n{s}\n```" if kind == "code" else s for kind, s in cells)


def relinked(path: Path, found: list[Path]) -> str:
    """A page with its links as the site has them. What they lead to is added to `found`."""

    def moved(link: re.Match[str]) -> str:
        target = (path.parent / (link[1] or "")).resolve()
        if not target.is_file():
            return link[0]  # code; or a broken link, which MkDocs reports
        found.append(target)
        return f"]({posixpath.relpath(address_of(target), posixpath.dirname(address_of(path)))}"

    text = markdown_of(path)
    return LINK.sub(moved, text) if path.suffix in (".md", ".ipynb") else text


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pending, done = [*PAGES, *(ROOT / "docs").rglob("*.md")], set()
    while pending:
        path = pending.pop()
        if path not in done and (address := address_of(path)).endswith(".md"):
            done.add(path)
            content = relinked(path, pending)
            if file := files.get_file_from_path(address):
                file.content_string = content
            else:
                files.append(File.generated(config, address, content=content))
    return files
