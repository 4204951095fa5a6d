from xml.etree import ElementTree

import pytest

from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_html, scene_svg
from workbench.engine.errors import BadInput

MARKUP = '"><script>alert(1)</script>&'


def elements(scene, **options):
    return list(ElementTree.fromstring(scene_svg(scene, **options)))


def names(scene):
    return [element.tag.partition("}")[2] for element in elements(scene)]


def test_units_become_pixels():
    scene = Scene(4, 2, pixels=200)
    scene.rect(1, 1, 2, 0.5)
    (rect,) = elements(scene)
    assert [rect.get(name) for name in ("x", "y", "width", "height")] == ["50", "50", "100", "25"]


def test_every_shape_is_well_formed_svg():
    scene = Scene(9, 9)
    scene.hexagon(1, 1, 1)
    scene.line([(0, 0), (1, 2), (3, 1), (4, 4)], curved=True, arrow=True)
    scene.card(2, 2, "K♠")
    scene.card(4, 2, None)
    scene.die(6, 6, 20)
    assert names(scene) == ["polygon", "path", "rect", "text", "rect", "polygon", "rect", "text"]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_shows_its_pips(face):
    scene = Scene(1, 1)
    scene.die(0.5, 0.5, face)
    assert names(scene).count("circle") == face


def test_seats_differ_in_shape_as_well_as_colour():
    scene = Scene(1, 1)
    for seat in range(7):
        scene.token(0.5, 0.5, seat)
    assert len({token.get("fill") for token in elements(scene)}) == 7
    assert len({token.get("points") for token in elements(scene)}) == 7


def test_only_a_live_drawing_offers_moves():
    scene = Scene(2, 1)
    scene.token(0.5, 0.5, 0, select="piece")
    scene.circle(1.5, 0.5, 0.2, when="piece", move="east")
    scene.button("Pass", move="pass")
    assert scene.moves() == {"east", "pass"}
    assert elements(scene, live=True)[1].get("data-move") == "east"
    assert len(elements(scene)) == 1
    assert "data-" not in scene_html(scene)


def test_text_stays_text():
    scene = Scene(1, 1, prompt=MARKUP, selected=MARKUP)
    scene.text(0, 0, MARKUP, tip=MARKUP, move=MARKUP)
    scene.button(MARKUP, move=MARKUP, tip=MARKUP)
    scene.note(MARKUP, MARKUP)
    scene.table(MARKUP, [MARKUP], [[MARKUP]])
    scene.bars(MARKUP, {MARKUP: 0.5})
    assert "<script" not in scene_html(scene, live=True)
    (text,) = elements(scene, live=True)
    assert text.get("data-move") == text[0].text == text[0].tail == MARKUP


@pytest.mark.parametrize(
    ("style", "suggestion"), [({"fill": "acent"}, "accent"), ({"strok": "ink"}, "stroke")]
)
def test_a_misspelt_style_names_the_nearest(style, suggestion):
    with pytest.raises(BadInput, match=f"Did you mean '{suggestion}'"):
        Scene(1, 1).rect(0, 0, **style)
