"""People's words in a Markdown file."""

import re


def as_text(text: str) -> str:
    """Text that Markdown, HTML and TeX all leave alone."""
    text = re.sub(r"([\\`*_\[\]<>|#&~$!])", r"\\\1", text)
    text = re.sub(r"(?<=\w)(:(?=//)|@)|(?<=www)(\.)", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", text)
