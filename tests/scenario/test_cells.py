from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from workbench.scenario.cells import cells_html

MARKUP = "<script>alert(1)</script>"


def shown(data, **more):
    return new_output("display_data", data, **more)


def test_only_html_outputs_are_markup(tmp_path):
    outputs = [
        new_output("stream", text=f"\x1b[31m{MARKUP}"),
        new_output("error", ename="ValueError", evalue=MARKUP, traceback=[]),
        new_output("execute_result", {"text/plain": MARKUP}),
        shown({"text/markdown": MARKUP}),
        shown({"application/javascript": "alert(1)", "text/plain": MARKUP}),
        shown({"image/svg+xml": f"<svg>{MARKUP}</svg>"}),
        shown({"text/html": "<b>bold</b>", "text/plain": "plain"}),
        shown({"text/plain": "progress"}, metadata={"workbench": {"in_report": False}}),
    ]
    cells = [new_markdown_cell(MARKUP), new_raw_cell(MARKUP), new_code_cell("1", outputs=outputs)]
    html = cells_html(new_notebook(cells=cells), tmp_path)
    assert html.count("&lt;script&gt;alert(1)") == 6
    assert "<b>bold</b>" in html
    assert "data:image/svg+xml;base64," in html
    assert not [part for part in ("<script", "\x1b", "plain", "progress") if part in html]


def test_the_title_goes_pictures_are_embedded_and_silent_code_shares_a_fold(tmp_path):
    (tmp_path / "my map.png").write_bytes(b"PNG")
    (tmp_path / "scenarios").mkdir()
    cells = [
        new_markdown_cell("# Title\n\n![a](<../my map.png>) ![b](https://example.org/b.png)"),
        new_code_cell("a = 1"),
        new_code_cell("a", outputs=[shown({"text/plain": "1"})]),
        new_code_cell("b = 2"),
        new_markdown_cell("# Next"),
    ]
    html = cells_html(new_notebook(cells=cells), tmp_path / "scenarios")
    assert (html.count("<h1>"), html.count("<details")) == (1, 2)
    assert "data:image/png;base64,UE5H" in html
    assert "example.org" not in html
