import re

import pytest

from ciphermote.results import columns
from ciphermote.scenario.types import OUR_NED
from studies import reference


@pytest.mark.parametrize("page", reference.PAGES, ids=lambda page: page.stem)
def test_the_tables_are_those_of_the_ned_files(page):
    assert page.read_text() == reference.rewritten(page), "run `make reference`"


@pytest.mark.parametrize("file", ["SensorNetwork.ned", "node/SensorNode.ned"])
def test_every_key_that_a_user_sets_has_a_row(file):
    ned = (OUR_NED / file).read_text()
    declared = re.findall(r"^ +(?:volatile )?(?:int|double|bool|string) (\w+)", ned, re.M)
    rows = re.findall(r"^\| `(\w+)` \|", (reference.DOCS / "scenarios.md").read_text(), re.M)
    assert set(declared) - set(rows) <= {"isSink"}


def test_a_range_from_a_limit_row_is_shown():
    assert "| `tolerance` | `0.02` | 0.0001 to 0.5 |" in reference.rewritten(reference.DOCS / "scenarios.md")


def test_every_column_that_a_folder_always_has_is_described():
    manual = "".join((reference.DOCS / page).read_text() for page in ("results.md", "columns.md"))
    assert [name for name in (*columns.RUNS, *columns.NODES) if f"`{name}`" not in manual] == []
