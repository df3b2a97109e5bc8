"""Link tables as people save them, read by the simulator's own code."""

import gzip
import math
import random
import subprocess
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest

from ciphermote import paths
from support.compiler import compile_program
from support.link_tables import k7

PLAIN = "src,dst,pdr,rssi_dbm\n1,2,0.75,-80.5\n2,1,1,-70\n"
READ = {("1", "2", 0): (0.75, -80.5), ("2", "1", 0): (1, -70)}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    layout = ("Gzip", "LinkTable", "LinkTrace", "PositionsCells", "Sheet")
    names = [*(f"layout/{name}" for name in layout), "profile/Json", "profile/Text"]
    sources = [Path(__file__).with_name("probe.cc"), *(paths.SOURCES / f"ciphermote/{n}.cc" for n in names)]
    return compile_program(tmp_path_factory, "links-probe", sources)


@pytest.fixture
def run(probe, tmp_path):
    def call(content, *flags):
        (file := tmp_path / "links.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return subprocess.run([probe, *flags, file], capture_output=True, check=False, timeout=120)

    return call


@pytest.fixture
def read(run):
    def call(content):
        done = run(content)
        assert done.returncode == 0, done.stdout
        (length, duration, warnings, *ids), *rows = map(str.split, done.stdout.decode().splitlines())
        links = {(a, b, int(channel)): (float(pdr), float(rssi)) for a, b, channel, pdr, rssi in rows}
        return SimpleNamespace(
            length=int(length), duration=float(duration), warnings=int(warnings), ids=ids, links=links
        )

    return call


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        gzip.compress(PLAIN.encode(), mtime=0),
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "  "),
        PLAIN.replace(",", ";").replace(".", ","),
        "Survey, March\n\n" + PLAIN + ",,,\n# the end\n",
        "# " + PLAIN,
        'RSSI (dBm),"To","From",PDR (%),note\n\u221280.5 dBm,02,1,75,"a, b"\n-70,1.0,2,100,\n',
        "src,dst,pdr,rssi,channel\n1,2,75%,-80.5,\n2,1,100 %,-70,None\n",
    ],
)
def test_every_spelling_gives_the_same_links(read, content):
    table = read(content)
    assert (table.links, table.warnings, table.length, table.duration) == (READ, 0, 0, 0)


def test_a_column_of_numbers_that_is_not_read_draws_a_warning(read):
    assert read("src,dst,pdr,lqi\n1,2,1,106\n").warnings == 1


@pytest.mark.parametrize("ids", [["2", "9", "10"], ["m3-9", "m3-10", "m3-100"], ["0a1", "0b0", "100"]])
def test_ids_ascend(read, ids):
    assert read("src,dst,pdr\n{2},{0},1\n{1},{2},1\n".format(*ids)).ids == ids


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "line 1: the file is empty"),
        ("src,dst,pdr\n", "line 1: the file has a header and no rows"),
        ("1,2,0.5\n", "line 1: no row names the columns src, dst, pdr"),
        ("src,dst,pdr,prr\n1,2,1,1\n", "line 1: two columns give pdr"),
        (PLAIN + "\n1,3,75,-70\n", 'line 5: pdr is "75", but must be a number from 0 to 1'),
        (PLAIN + "1,3,nan,-70\n", "line 4: pdr is"),
        (PLAIN + "1,3\n", "line 4: pdr is"),
        (PLAIN + "1,3,0,5,-70\n", "line 4: the row has more cells"),
        (PLAIN + "1,3,1,70\n", "line 4: rssi_dbm is"),
        (PLAIN + ",3,1,-70\n", "line 4: src is"),
        (PLAIN + "3,3,1,-70\n", "line 4: src and dst are the same"),
        (PLAIN + "01,2,1,-70\n", "line 4: line 2 gives this link already"),
        ("src,dst,pdr,channel\n1,2,1,10\n", "line 2: channel is"),
        ("src,dst,pdr,time_s\n1,2,1,0\n1,2,0.5,0\n", "line 3: an earlier line gives this link"),
        ("datetime,src,dst,pdr\n25/06/2017 09:01,1,2,1\n", "line 2: datetime is"),
        ('{"tx_length": 100\n' + PLAIN, "line 1: a K7 trace begins with a JSON object"),
        ('{"tx_length": 400}\n' + PLAIN, "line 1: tx_length"),
        (PLAIN + "1" * 20_000, "line 4: a line may have at most"),
        (gzip.compress(PLAIN.encode() + b"\n" * 2_000_000, mtime=0), "line 2000001: the file is too large"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], "cut short"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_malformed_table_is_refused_with_its_file_and_line(run, content, words):
    done = run(content)
    assert done.returncode == 1
    assert done.stdout.decode().startswith("links.csv") and words in done.stdout.decode()


def test_a_table_that_unpacks_to_too_much_is_refused(run):
    assert b"line 1: the file is too large" in run(gzip.compress(b"1" * 1_000_000) * 150).stdout


def test_a_round_without_a_row_delivered_nothing(read):
    """Rounds at 0, 100 and 300 s, in a trace of 400 s."""
    rows = [
        (0, 1, 2, 11, -60, 1),
        (1, 1, 3, 11, -88, 0.4),
        (100, 1, 2, 11, -70, 0.5),
        (300, 1, 2, 11, "None", 1),
    ]
    table = read(k7([*rows, (0, 2, 1, 12, -60, 0.8)], seconds=400))
    assert (table.length, table.duration) == (100, 400)
    assert table.links["1", "2", 11] == pytest.approx((0.75, -65))
    assert table.links["1", "3", 11] == pytest.approx((0.1, -88))
    assert table.links["2", "1", 12] == pytest.approx((0.8, -60))


def test_an_older_trace_is_read(read):
    table = read(
        '{"start_date": "2020-02-28T23:00:00.0", "end_date": "2020-03-01T01:00:00.0", '
        '"interframe_duration": "null"}\n'
        "datetime,src,dst,channels,mean_rssi,pdr,tx_count,transaction_id\n"
        "2020-02-28T23:00:00.0,0,1,[11;12],,1.0,100.0,0\n"
        "2020-02-29T12:00:00.0,0,1,[11],,0.5,100.0,1\n"
    )
    assert (table.length, table.duration, table.warnings) == (0, 26 * 3600, 0)
    assert [table.links["0", "1", channel][0] for channel in (11, 12)] == [0.75, 1]
    assert math.isnan(table.links["0", "1", 11][1])


@pytest.mark.parametrize("seed", range(12))
def test_unpacking_agrees_with_zlib_and_notices_damage(run, seed):
    draws = random.Random(seed)
    words = [draws.randbytes(draws.choice([1, 3, 40, 600])) for _ in range(draws.choice([2, 300]))]
    text = b"".join(draws.choices(words, k=1000))
    strategy = [zlib.Z_DEFAULT_STRATEGY, zlib.Z_FIXED, zlib.Z_HUFFMAN_ONLY, zlib.Z_RLE][seed % 4]
    packer = zlib.compressobj([0, 1, 9][seed % 3], wbits=31, strategy=strategy)
    packed = packer.compress(text) + packer.flush()
    assert run(packed + gzip.compress(b"more") + b"\0\0", "-z").stdout == text + b"more"
    for _ in range(5):
        damaged = bytearray(packed)
        damaged[draws.randrange(10, len(packed))] ^= 1 << draws.randrange(8)
        done = run(bytes(damaged), "-z")
        assert done.stdout == text or (done.returncode == 1 and b"gzip data is" in done.stdout)
