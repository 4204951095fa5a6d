"""A map is read as Tiled shows it, or what cannot be is named."""

import json
from pathlib import Path

import pytest

import workbench as wb
from workbench.games.subversion import maps


def holding(**values):
    inside = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    return f"<properties>{inside}</properties>"


MEANINGS = [
    holding(owner="blue"),
    holding(tracks="E-W"),
    holding(owner="red"),
    holding(programs=50),
    holding(owner="red", programs=50),
]
TILES = "".join(f'<tile id="{n}">{meaning}</tile>' for n, meaning in enumerate(MEANINGS))
FIFTY = holding(programs=50)


def layer(numbers="1,2,3", more=""):
    return f'<layer name="L" width="3" height="1" {more}><data>{numbers}</data></layer>'


def thing(where, inside=FIFTY, more=""):
    return f'<objectgroup name="O" {more}><object id="1" {where}>{inside}</object></objectgroup>'


def load(*layers, tileset="", drawing="", width=56, infinite=0):
    """With the usual layer, blue's centre is at (28, 32) and red's at (140, 32)."""
    Path("m.tmx").write_text(
        f'<map orientation="hexagonal" tilewidth="{width}" tileheight="64" hexsidelength="32" '
        f'staggeraxis="y" staggerindex="odd" infinite="{infinite}"><tileset firstgid="1" name="t" '
        f'tilewidth="56" tileheight="64" {tileset}>{drawing}{TILES}</tileset>'
        f"{''.join(layers)}</map>"
    )
    return maps.load("m.tmx")


def programs(*layers, **options):
    return {site.owner: site.amount for site in load(*layers, **options).nodes.values()}


@pytest.fixture(autouse=True)
def templates():
    Path("kit").mkdir()
    Path("kit/big.tx").write_text(
        f"<template><object name='Big'>{FIFTY}<point/></object></template>"
    )
    Path("kit/small.tx").write_text(f"<template><object>{holding(programs=5)}</object></template>")
    Path("kit/set.tsx").write_text(f'<tileset objectalignment="topleft">{TILES}</tileset>')
    tile = {"gid": 13, "width": 56, "height": 64}
    Path("kit/tile.tj").write_text(
        json.dumps({"object": tile, "tileset": {"firstgid": 10, "source": "set.tsx"}})
    )


ON_RED = {
    "template": thing('template="kit/big.tx" x="140" y="32"', ""),
    "overridden template": thing('template="kit/small.tx" x="140" y="32"'),
    "template with a tile": thing('template="kit/tile.tj" x="112"', ""),
    "layer offset": thing('x="28" y="0"', more='offsetx="112" offsety="32"'),
    "nested groups": '<group offsetx="56"><group offsetx="56">{}</group></group>'.format(
        thing('x="28" y="32"')
    ),
    "rotation": thing('x="196" y="64" width="112" height="64" rotation="180"'),
    "polygon": thing('x="28" y="32"', FIFTY + '<polygon points="102,-9 122,-9 112,9"/>'),
    "tile object": thing('gid="4" x="112" y="64"', ""),
    "flipped tile object": thing(f'gid="{4 + 2**31}" x="112" y="64" width="56" height="64"', ""),
    "hidden object": thing('x="140" y="32" visible="0"'),
    "beside a note": thing('name="Note" x="140" y="32"', "") + thing('x="140" y="32"'),
}


@pytest.mark.parametrize("name", ON_RED)
def test_an_object_gives_its_number_to_the_node_that_it_is_shown_on(name):
    assert programs(layer(), ON_RED[name]) == {0: 30, 1: 50}


def test_a_template_gives_its_name():
    assert "Big" in [site.name for site in load(layer(), ON_RED["template"]).nodes.values()]


def test_a_tile_object_is_placed_by_its_tilesets_alignment():
    wide = thing('gid="4" x="252" y="32" width="224" height="64"', "")
    assert programs(layer(), wide, tileset='objectalignment="right"') == {0: 30, 1: 50}


def test_a_nodes_tile_may_hold_its_number():
    assert programs(layer("1,2,5")) == {0: 30, 1: 50}


def test_tile_layers_lie_where_their_offsets_put_them():
    assert programs(layer(more='offsetx="-112"'), thing('x="28" y="32"')) == {0: 30, 1: 50}
    assert load(layer("1,2,0"), layer("3,0,0", 'offsetx="110" offsety="1"')) == load(layer())
    below = '<layer width="1" height="2" offsetx="84" offsety="-48"><data>0,3</data></layer>'
    assert load(layer("1,2,0"), below) == load(layer())


def test_an_odd_tile_width_is_rounded_down_as_tiled_does():
    far = '<layer><data><chunk x="100" width="3" height="1">1,2,3</chunk></data></layer>'
    assert programs(far, thing(f'x="{102.5 * 56}" y="32"'), width=57) == {0: 30, 1: 50}


@pytest.mark.parametrize(
    "data", ['<data encoding="csv"/>', '<data encoding="base64">\n</data>', ""]
)
def test_an_infinite_map_may_have_an_unpainted_layer(data):
    empty = f'<layer name="E" width="3" height="1">{data}</layer>'
    assert load(layer(), empty, infinite=1) == load(layer())


NESTED = f'<properties><property name="node" type="class">{FIFTY}</property></properties>'


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (thing('template="gone.tx"'), r"template, gone\.tx, is missing"),
        (thing('template="kit/set.tsx"'), r"set\.tsx, cannot be read.* not a Tiled template"),
        (f'<group visible="0">{layer("0,0,2")}</group>', "Layer 'L' is hidden"),
        (layer("0,0,2", 'offsetx="28"'), "offset of layer 'L' puts its tiles between"),
        (thing('x="140" y="32"', more='parallaxx="0.5"'), "Layer 'O' has a parallax factor"),
        (thing('gid="3" x="300" y="64"', ""), "Object 1 .* Paint it on a tile layer"),
        (thing('gid="1" x="112" y="64"', ""), "Object 1 .* disagrees with the red node"),
        (thing('type="Fort" x="140" y="32"', ""), "Object 1 .* class 'Fort'"),
        (thing('x="140" y="32"', NESTED), "Object 1 .* custom class, 'node'"),
        (layer(""), "Layer 'L' is 3 by 1, but holds 0"),
    ],
)
def test_what_cannot_be_honoured_is_named(more, message):
    with pytest.raises(wb.BadInput, match=message):
        load(layer(), more)


def test_a_drawing_offset_may_not_carry_tiles_to_other_hexes():
    assert load(layer(), drawing='<tileoffset x="0" y="6"/>') == load(layer())
    with pytest.raises(wb.BadInput, match="tileset 't' has a drawing offset"):
        load(layer(), drawing='<tileoffset x="112" y="0"/>')
