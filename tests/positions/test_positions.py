"""Files of positions. Each goes through the simulator's reader and the estimator's, which must agree."""

import math
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ciphermote import paths
from ciphermote.errors import UserError
from ciphermote.estimate import position_cells, positions
from ciphermote.estimate import position_roles as roles
from support.compiler import compile_program
from support.estimates import estimate

LAYOUT = paths.SOURCES / "ciphermote" / "layout"
FLAT = [(0, 0, 0), (30.5, -2, 0), (80, 7, 0)]
TALL = [(0, 0, 0), (30.5, -2, 3), (80, 7, 6)]
ROWS = "0,0\n30.5,-2\n80,7\n"
SPACED = ROWS.replace(",", " ")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Returns the positions and the warnings, or raises the refusal."""
    sources = [Path(__file__).with_name("probe.cc"), *sorted(LAYOUT.glob("Positions*.cc"))]
    program = compile_program(tmp_path_factory, "positions", sources)
    path = tmp_path_factory.mktemp("site") / "site.csv"
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as probe:

        def both(text, sinks=1, sensors=2):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            print(sinks, sensors, path, file=probe.stdin, flush=True)
            outcome, first, *warned = probe.stdout.readline().rstrip("\n").split("\t")
            try:
                places, warnings, routers = positions.read_positions(path, sinks, sensors)
            except UserError as error:
                assert (outcome, first) == ("refused", str(error)), text
                raise
            assert (outcome, warned) == ("read", [*warnings, *positions.crowding("site.csv", places)]), text
            first, _, listed = first.partition("|")
            assert [*map(int, listed.split())] == sorted(routers), text
            assert np.array(first.split(), float) == pytest.approx(np.ravel(places), abs=1e-6), text
            return np.array(places), " | ".join(warned)

        yield both


@pytest.mark.parametrize(
    "text",
    [
        "x_m,y_m\n" + ROWS,
        'x,y\r0,0\r"30,5",-2\r80,7',
        "\ufeffMy site\r\n\r\nX (m);Y (m)\r\n0;0\r\n;\r\n30,5;\u22122\r\n80\u00a0;7",
        'role\tname\ty\tx\nSensor\t"a\tb"\t-2\t30.5\nSINK\tb\t0\t0\nsensor\t\t7\t80',
        "  x   y\n  0   0\n 30.5  -2  \n80\t7 # the shed",
        "# x y\n" + SPACED,
        "# x y\n" + ROWS,
        "# x,y\n" + SPACED,
        "% x [m] y [m]\n" + SPACED,
        "# x and y in metres\nx y\n" + SPACED,
        "x, y of the nodes, and x, y of the gate\nx,y\n" + ROWS,
        "# x y\n1 0 0\n2 30.5 -2\n3 80 7",
        "#,x,y\n1,0,0\n2,30.5,-2\n3,80,7",
        "id,x,y\n#1,0,0\n#2,30.5,-2\n#3,80,7",
        "x,y\n0,0\n#5,5\n30.5,-2\n// moved\nx,y\n80,7",
        "node x_pos y_pos\n1 0 0\n2 30.5 -2\n3 80 7",
        "PosX,PosY\n" + ROWS,
        "Easting (m),Northing (m)\n" + ROWS,
        "X coordinate in metres,Y coordinate in metres\n" + ROWS,
        "x_km,y_cm\n0,0\n0.0305,-200\n.08,7e2",
        "x,y\n0 m,0m\n3050 cm,-2 m\n0.08km,7",
        "x,y,z\n0,0,\n30.5,-2,\n80,7",
        'name,x,y\n5" pole,0,0\n"the ""old"", tree",30.5,-2\nc,80,7',
        'note,x,y\n"by the\nold gate",0,0\n,30.5,-2\n,80,7',
        "```\nx,y\n" + ROWS + "```",
        "| x | y |\n|---|--:|\n| 0 | 0 |\n| 30.5 | -2 |\n| 80 | 7 |",
        "x,y,lat,lon\n0,0,1,1\n30.5,-2,1,1\n80,7,1,1",
        "x,y,type\n30.5,-2,sensor\n80,7,sensor\n0,0,sink",
        "x,y,Node type\n30.5,-2,humidity\n0,0,Base station\n80,7,wind",
        "x,y,type\n0,0,a8\n30.5,-2,m3\n80,7,m3",
        '"x","y"\n"1",0,0\n"2",30.5,-2\n"3",80,7',
        '"name" "x" "y"\n"4" "a" 0 0\n"7" "b" 30.5 -2\n"8" "c" 80 7',
        ",Node ID,x,y,volts\n0,17,0,0,3\n1,4,30.5,-2,3\n2,9,80,7,3",
        "x,y,is_sink\n30.5,-2,0\n0,0,1\n80,7,",
        "x,y,gateway\n0,0,1\n30.5,-2,1\n80,7,1",
        ROWS,
        SPACED,
        "0,0 0,0\n30,5 -2,0\n80,0 7,0",
        "1 0 0\n2 30.5 -2\n3 80 7",
        "gw;0;0\na;30,5;-2\nb;80;7",
        "30.5, -2, sensor\n0, 0, sink\n80, 7, sensor",
    ],
)
def test_files_as_people_save_them(read, text):
    places, warnings = read(text)
    assert (places, warnings) == (pytest.approx(np.array(FLAT)), "")


@pytest.mark.parametrize("heading", ["x y z", "# x y z", "x y height", "x y Elevation (m)", "x_m y_m alt"])
def test_heights(read, heading):
    places, warnings = read(heading + "\n0 0 0\n30.5 -2 3\n80 7 6")
    assert (places, warnings) == (pytest.approx(np.array(TALL)), "")


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x;y\n0;0\n40,5;0\n-12,125;0", -12.125),
        ("x;y\n0;0\n40.5;0\n1.200;0", 1.2),
        ("x,y\n0,0\n40,0\n1.200,0", 1.2),
        ("x;y\n0;0\n40;0\n1.200,5;0", 1200.5),
        ('x,y\n0,0\n40,0\n"1,200.5",0', 1200.5),
        ("x;y\n0;0\n40;0\n5 247 000;0", 5247000),
        ("x (ft),y (ft)\n0,0\n40,0\n100,0", 30.48),
        ("x (in),y (in)\n0,0\n40,0\n100,0", 2.54),
        ("0 0 0\n40 0 0\n80 0 0", 80),
    ],
)
def test_numbers(read, text, x):
    assert read(text)[0][2, 0] == pytest.approx(x)


@pytest.mark.parametrize("latitude", [0, 45, -60, 80])
@pytest.mark.parametrize("longitude", [10, 179.9995])
def test_degrees_have_their_length_on_the_ellipsoid(read, latitude, longitude):
    # The usual cosine series for the length of a degree.
    cos = [math.cos(k * math.radians(latitude)) for k in range(6)]
    north = 111132.954 - 559.822 * cos[2] + 1.175 * cos[4]
    east = 111412.84 * cos[1] - 93.5 * cos[3] + 0.118 * cos[5]
    beside = (longitude + 180.001) % 360 - 180
    rows = f"{latitude},{longitude},400\n{latitude + 0.001},{longitude},410\n{latitude},{beside},400"
    expected = [(0, 0, 400), (0, north / 1000, 410), (east / 1000, 0, 400)]
    assert read("Latitude,Longitude,Altitude\n" + rows)[0] == pytest.approx(np.array(expected), abs=0.005)


@pytest.mark.parametrize(
    "text",
    [
        "Lng;Lat\n-10,000;-45,000\n-10,001;-45,000\n-10,000;-45,001",
        "x (°),y (°)\n10°W,45° S\n10.001 W,45 S\n-10°,-45.001°",
        "gps_lat,gps_lon,role\n-45,-10.001,sensor\n-45,-10,gateway\n-45.001,-10,node",
    ],
)
def test_degrees_as_people_write_them(read, text):
    assert read(text)[0] == pytest.approx(np.array([(0, 0, 0), (-78.85, 0, 0), (0, -111.13, 0)]), abs=0.01)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("X,Y\n8.5417,47.3769\n8.5422,47.3769\n8.5427,47.3769", "all nodes lie within 1 m"),
        ("X,Y,Z\n8.5417,47.3769,400\n8.5422,47.3769,420\n8.5427,47.3769,410", "all nodes lie within 1 m"),
        ("x,y\n0,0\n9,9\n9,9", "coincide, with 1 of 3"),
        ("x,y,floor\n0,0,1\n30,0,2\n60,0,3", '"floor" is not read'),
        ("x,y,z (px)\n0,0,1\n30,0,2\n60,0,3", '"z (px)" is not read'),
        ("x,y,altitude,height\n0,0,1,1\n30,0,2,1\n60,0,3,1", '"height" is not read'),
        ("id,x,y,h\n0,0,0,0\n1,30,0,1\n2,60,0,2", '"h" is not read'),
        ("x,y,Höhe\n0,0,\n30,0,2 m\n60,0,", '"höhe" is not read'),
        ("id,x,y,type\n1,30,0,0\n2,60,0,0\n3,0,0,1", '"type" is not read'),
        ("x,y,type\n30,0,ed\n60,0,ed\n0,0,ap", '"type" is not read'),
        ("x,y,master\n30,0,FALSE\n60,0,FALSE\n0,0,TRUE", '"master" is not read'),
        ("x,y,sensor\n30,0,1\n60,0,1\n0,0,0", '"sensor" is not read'),
        ("All in feet\nx,y\n" + ROWS, "the title says feet"),
        ("name,x,y\na,0,0\nb,30,0\ngateway,60,0", 'line 4 has "gateway", but without a role column'),
        ("0 0 0\n30.5 -2 3\n80 7 6", "column 1 as x, column 2 as y, column 3 as z"),
        ("4 0 0 0\n7 30.5 -2 3\n9 80 7 6", "column 2 as x, column 3 as y, column 4 as z"),
        ("# x and y in metres\n1 0 0\n2 30.5 -2\n3 80 7", "column 2 as x, column 3 as y,"),
    ],
)
def test_doubts_are_warned_of(read, text, words):
    assert words in read(text)[1]


def test_a_tower_is_no_crowd(read):
    assert read("x,y,z\n0,0,0\n0,0,30\n0,0,60")[1] == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row names the columns"),
        ("x,y\n", "no positions"),
        ("range,bearing\n" + ROWS, 'line 1 has "range,bearing"'),
        ("x (px),y (px)\n" + ROWS, 'line 1 has "x (px),y (px)"'),
        ("Name;Breite;Länge\ngw;48,1;11,5", "name;breite;länge"),
        ("Name;Breite;Länge\ngw;48,1;11,5".encode("latin-1"), "name;breite;l?nge"),
        ("x y\n1 0 0\n2 30 0\n3 60 0", "row names too"),
        ("x,y\n0,0\n1,nan", "line 3: y"),
        ("x,y\n#N/A,0\n1,1\n2,2", "line 2: x"),
        ("x,y\n0,0\n0x10,1", "line 3: x"),
        ("x,y\n0,0\n1_0,1", "line 3: x"),
        ("x,y\n0,0\n\uff11,1", "line 3: x"),
        ("x,y\n0,0\n1e999,1", "line 3: x"),
        ("x,y,z\n0,0,1\n1,1,\n2,2,2", 'line 3: z is ""'),
        ("x;y\n0;0\n1,200;1", "comma may mark thousands"),
        ("x;y\n0;0\n40,5;0\n1.200;0", "point may mark thousands"),
        ("x;y\n0;0\n800;0\n1.200;0", "point may mark thousands"),
        ("x,y\n0,0\n1,5,2,5", "line 3 has more cells"),
        ("# x y\n0 0 0\n40 0 0\n80 0 0", "line 2 has more cells"),
        ("node id x y volts\n1 0 0 3\n2 9 9 3\n3 5 5 3", "5 words and the rows 4 cells"),
        ("x_ft,y_ft,z\n0,0,1\n9,9,1\n5,5,1", '"z" names no unit'),
        ("1 0 0\n5 30 2\n9 80 7", "may be id, x, y or x, y, z"),
        ("0.5 0 0 1\n5 30 2 1\n9 80 7 1", "several ways"),
        ("lat,lon\n45,10\n95,10", "line 3: latitude"),
        ("lat,lon\n45,10\n45°22'36\"N,10", "decimal degrees"),
        ("lat,lon\n45,10\n45,10.001\n0,0", "line 4 lies more than 500 km"),
        ("x,y\n0,0", "0 sensors"),
        ("x,y,type\n0,0,sink\n9,9,sink\n5,5,sensor", "2 sinks and 1 sensors (by column 3)"),
        ("x,y,role\n0,0,sink\n1,1,relay", "relay"),
        (("x,y\n" + ROWS).encode("utf-16"), "CSV UTF-8"),
        pytest.param("x,y\n" + "1,1\n" * 21_001, "more than 21000 rows", id="rows"),
        pytest.param("x" * 10_000_001, "at most 10 MB", id="bytes"),
    ],
)
def test_mistakes_are_named(read, text, words):
    with pytest.raises(UserError, match="site.csv.*" + re.escape(words)):
        read(text)


def test_the_limits_can_be_reached(read):
    text = "x,y,note\n" + "\n".join(f"{i},{i % 7}," for i in range(21_000))
    assert read(text.ljust(10_000_000, "n"), 1000, 20_000)[0][-1].tolist() == [20_999, 6, 0]


def test_the_estimator_counts_heights_and_passes_warnings_on(tmp_path):
    (tmp_path / "site.csv").write_text("x,y,z,floor\n0,0,0,0\n0,0,30,9\n0,0,60,18\n0,0,0,27")
    settings = '*.layout = "site.csv"\n*.numSensors = 3\n*.sensor[2].mobility.initialZ = 90m'
    record = estimate(tmp_path, settings)
    assert [node["hops"] for node in record.sensors] == [1, 2, 3]
    assert '"floor" is not read' in record["warnings"] and "coincide" not in record["warnings"]


def test_both_readers_know_the_same_words():
    code = "".join(path.read_text() for path in LAYOUT.glob("Positions*.cc"))
    lists = "".join(re.findall(r"constexpr [^;(]*Words(?:\[\])? = ([^;]*);", code))
    known = [*position_cells.AXES, *position_cells.UNITS, *position_cells.FILLERS, *roles.UNREAD]
    known += [*roles.SINKS, *roles.SENSORS, *roles.ROLE_COLUMNS, *roles.YES, *roles.NO]
    known += roles.IDS
    assert set(" ".join(re.findall('"(.*?)"', lists)).split()) == set(known) - {""}


def random_file(rng):
    """A site, and one of the ways to write it down."""
    site = np.array([[rng.randrange(-9000, 9000) / 4 for _ in "xyz"] for _ in range(3)])
    separator = rng.choice([",", ";", "\t", "|", " ", ", "])
    columns = {
        "id": ["7", "8", "9"],
        "type": [rng.choice(roles.SINKS), *rng.sample(roles.SENSORS, 2)],
    }
    for axis, values in zip("xyz", site.T, strict=True):
        name = rng.choice([word for word, meant in position_cells.AXES.items() if meant == axis])
        unit, metres = rng.choice([pair for pair in position_cells.UNITS.items() if pair[1]])
        name = rng.choice(["{0}_{2}", "{1}-{0} ({2})", "{0}.{1}[{2}]"]).format(
            name, rng.choice(position_cells.FILLERS), unit
        )
        mark = "." if "," in separator else rng.choice(".,")
        columns[name] = [format(v / metres, rng.choice([".9f", ".14e"])).replace(".", mark) for v in values]
    names = rng.sample(list(columns), len(columns))
    order = [1, 2]
    order.insert(rng.randrange(3), 0)
    quote = rng.choice(["{}", '"{}"']).format
    lines = [rng.choice(["", "Survey of 3 May", "# x and y"]), rng.choice(["", "# "]) + separator.join(names)]
    lines += [separator.join(quote(columns[name][row]) for name in names) for row in order]
    return site, rng.choice([str, str.upper, str.title])(rng.choice(["\n", "\r\n", "\r", "\n\n"]).join(lines))


def test_any_spelling_gives_the_site(read):
    rng = random.Random(1)
    for _ in range(150):
        site, text = random_file(rng)
        assert read(text)[0] == pytest.approx(site, abs=1e-5), text


def test_the_readers_agree_on_damaged_files(read):
    rng = random.Random(2)
    pieces = [
        *",;\t| \"'.-+#%e0159\n(",
        "é",
        "°",
        "\u00a0",
        "000",
        "x",
        "lat",
        "km",
        " n",
        "sink",
        "",
        "",
        "",
    ]
    plain = [ROWS, "1 0 0\n2 30.5 -2\n3 80 7", "# x y\n" + SPACED, "lat;lon\n4,5;9\n4,501;9\n4,5;9,001"]
    plain += ["x;y;is_sink\n1.200,5;0;1\n3,125;2;0\n8;7;0", "a,1,0,0,0\nb,2,5,5,5\ngw,4,9,9,9"]
    refused = 0
    for _ in range(800):
        text = rng.choice([random_file(rng)[1], *plain])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randrange(3) :]
        try:
            read(text)
        except UserError:
            refused += 1
    assert 200 < refused < 700
