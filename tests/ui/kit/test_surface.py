"""Text stays text, even where nobody thought to escape it."""

from workbench.ui.kit.markup import box
from workbench.ui.kit.surface import Surface


def test_a_plain_string_is_shown_as_text():
    assert Surface(html="<b>&").html == "&lt;b&gt;&amp;"
    assert Surface(html=box("a", "<b>") + "&").html == '<div class="a">&lt;b&gt;</div>&amp;'
