"""Our JSON, Tiled's formats, GraphML and SVG."""

import base64
import gzip
import json
import struct
import zlib
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pyarrow
import pytest

import workbench as wb
from tests.games.subversion.table import BASE
from tests.paths import STORED
from workbench.games.subversion import maps
from workbench.games.subversion.maps.document import to_document

MAINFRAME = maps.load("mainframe")
NAME = '<b>"Ünï" & {0}</b>'


def written(document, name="map.json"):
    Path(name).write_text(json.dumps(document))
    return name


def tiled():
    return json.loads(maps.save(maps.load("example"), "example.tmj").read_text())


@pytest.mark.parametrize("name", ["map-v1.json", "map-v1.tmx", "map-v1.tmj"])
def test_stored_maps_still_open(name):
    hexmap = BASE.with_map(STORED / name).rules.hexmap
    assert repr(hexmap) == "<Map 'Mainframe' for 2 players: 6 nodes, 24 connectors>"
    assert (hexmap.nodes[3, -3].name, hexmap.nodes[3, -3].target) == ("Payroll", True)
    assert hexmap.connectors[0, 0] == ((0, 3, 5),)


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_a_map_comes_back_from_tiled_the_same(axis, index, suffix):
    path = maps.save(MAINFRAME, f"map{suffix}", stagger_axis=axis, stagger_index=index)
    assert to_document(maps.load(path)) == to_document(MAINFRAME)
    assert len(list(Path().glob("subversion-*.png"))) == 1


def test_names_stay_text_in_every_format():
    at, site = next(iter(MAINFRAME.nodes.items()))
    named = replace(MAINFRAME, name=NAME, nodes=MAINFRAME.nodes | {at: replace(site, name=NAME)})
    for suffix in (".json", ".tmx", ".tmj"):
        assert maps.load(maps.save(named, f"map{suffix}")) == named
    graph = nx.read_graphml(maps.save(named, "map.graphml"))
    assert graph.nodes[NAME]["programs"] == 15
    assert graph.size("length") == maps.map_graph(named).size("length")
    assert NAME in ElementTree.parse(maps.save(named, "map.svg")).getroot().itertext()
    match = wb.Match(BASE.variant(map=named))
    for move in (f"connect {NAME} NE", *["end turn"] * 3):
        match.play(move)
    assert match.log(None)[-1].text == f"The line from {NAME} reaches Printer."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", [".json", ".tmx"])
def test_a_file_saved_on_windows_reads_the_same(encoding, suffix):
    path = maps.save(MAINFRAME, f"map{suffix}")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert maps.load(path) == MAINFRAME


def many(count, **fields):
    return [{"at": [n % 100, 10 + n // 100], **fields} for n in range(count)]


@pytest.mark.parametrize(
    ("key", "extra", "message"),
    [
        ("connectors", [{"at": [0, 0], "tracks": ["E-W"]}], r"two tiles on the hex \(0, 0\)"),
        ("connectors", [{"at": [1, 0], "tracks": ["E-W"]}], r"two tiles on the hex \(1, 0\)"),
        ("connectors", [{"at": [9, 9], "tracks": ["N-S"]}], r"Unknown tile .* at \(9, 9\)"),
        ("connectors", [{"at": [9, 9], "tracks": ["E-W", "W-NE"]}], r"Unknown tile .* \(9, 9\)"),
        (
            "connectors",
            [{"at": [9], "tracks": ["E-W"]}],
            "connectors, entry 12, at: .* missing",
        ),
        ("connectors", [{"at": [10**9, 0], "tracks": ["E-W"]}], "too far out"),
        ("connectors", many(1988, tracks=["E-W"]), r"2,000 tiles; the one at \(87, 29\)"),
        ("nodes", many(63, threshold=5), r"64 nodes; the one at \(62, 10\)"),
        ("nodes", [{"at": [9, 9], "owner": "mauve", "programs": 5}], r"\(9, 9\): Unknown owner"),
        ("nodes", [{"at": [9, 9], "owner": "pink", "programs": 5}], r"\(9, 9\) belongs to Pink"),
        ("nodes", [{"at": [9, 9], "threshold": 0}], r"threshold of the node at \(9, 9\)"),
        ("nodes", [{"at": [9, 9], "threshold": 5, "name": "red"}], "both called 'red'"),
        ("players", 1, "Green, player 3 of 3, has no node"),
        ("version", 1, "Upgrade Workbench"),
    ],
)
def test_a_bad_map_is_refused_with_its_place(key, extra, message):
    document = to_document(maps.load("example"))
    document[key] += extra
    with pytest.raises(wb.BadInput, match=f"map.json: .*{message}"):
        maps.load(written(document))
    with pytest.raises(wb.BadInput, match=message):
        BASE.variant(map=document)


PACKERS = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": gzip.compress,
    "zstd": lambda raw: pyarrow.compress(raw, "zstd", asbytes=True),
}


@pytest.mark.parametrize("compression", PACKERS)
def test_compressed_layers_are_read_but_only_so_far(compression):
    document = tiled()
    layer = document["layers"][0]
    raw = struct.pack(f"<{len(layer['data'])}I", *layer["data"])

    def load(raw):
        data = base64.b64encode(PACKERS[compression](raw)).decode()
        layer.update(encoding="base64", compression=compression, data=data)
        return maps.load(written(document))

    assert load(raw) == maps.load("example")
    with pytest.raises(wb.BadInput, match="Layer 'Tiles' inflates past its size"):
        load(bytes(5_000_000))


def test_an_infinite_map_with_its_own_tileset_and_turned_tiles():
    Path("mine.tsx").write_text(
        "<tileset>"
        + "".join(
            f'<tile id="{n}"><properties><property name="{key}" value="{value}"/>'
            "</properties></tile>"
            for n, (key, value) in enumerate(
                [("owner", "blue"), ("owner", "Red"), ("tracks", "E-SW")]
            )
        )
        + "</tileset>"
    )
    flags = (0, 0x20000000, 0x10000000, 0x80000000, 0x40000000, 0xA0000000)
    tiles = "".join(f'<tile gid="{n}"/>' for n in (5, 6, *(7 + flag for flag in flags)))
    Path("map.tmx").write_text(
        '<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" tilewidth="56" '
        'tileheight="64" hexsidelength="32" infinite="1"><tileset firstgid="5" source="mine.tsx"/>'
        f'<group><layer name="L"><data><chunk x="-8" y="-3" width="8" height="1">{tiles}</chunk>'
        "</data></layer></group></map>"
    )
    document = to_document(maps.load("map.tmx"))
    assert document["nodes"][0] == {"at": [-6, -3], "name": "A", "owner": "blue", "programs": 30}
    tracks = [tile["tracks"][0] for tile in document["connectors"]]
    assert tracks == ["E-SW", "SE-W", "SW-NW", "SE-W", "E-NW", "SW-NW"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m: m.update(orientation="staggered"), "'staggered', not 'hexagonal'"),
        (lambda m: m["layers"][0]["data"].__setitem__(1, 999), "tile 999 .* column 1, row 0"),
        (lambda m: m["layers"].append(m["layers"][0]), "two tiles on one hex.* column 2, row 2"),
        (lambda m: m["layers"][0].update(width=10**9), "Layer 'Tiles' takes the map past"),
        (lambda m: m["layers"][0]["data"].pop(), "Layer 'Tiles' is 11 by 6, but holds 65"),
        (lambda m: m["layers"][1]["objects"][0].update(x=0), "Object 1 'Blue'.* not on a node"),
        (lambda m: m.update(tilesets=[{"firstgid": 1, "source": "no.tsx"}]), "no.tsx, is missing"),
        (lambda m: m.pop("staggeraxis"), "'staggeraxis' is missing"),
    ],
)
def test_a_bad_tiled_map_is_refused_with_its_place(spoil, message):
    spoil(document := tiled())
    with pytest.raises(wb.BadInput, match=message):
        maps.load(written(document))
