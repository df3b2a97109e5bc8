"""The studies' machinery, their own profiles, and the scenarios with a published answer."""

import json
import math
import re

import pytest

from ciphermote.paths import MODELS
from ciphermote.profiles import Library
from ciphermote.scenario import Scenario
from studies.__main__ import ROOT, STUDIES, examine
from studies.charts import Bars, Chart
from studies.claims import Basis, figure, trend, unknown
from studies.figures import Sample, number
from studies.pages import TEMPLATES, render

SIMULATIONS = ROOT / "simulations"


@pytest.mark.parametrize(
    ("value", "text"),
    [(90, "90"), (0.0, "0"), (0.012345, "0.0123"), (12.345, "12.3"), (-1234.6, "-1,235")],
)
def test_numbers_have_three_digits_and_no_exponent(value, text):
    assert number(value) == text


def test_a_missing_figure_is_never_printed():
    with pytest.raises(ValueError, match="do not have"):
        number(math.nan)


def test_a_change_is_paired_by_repetition():
    baseline = Sample((100, 200, 300))
    assert str(Sample((95, 190, 285)).against(baseline)) == "-5.0 ± 0.0%"
    assert str(Sample((102, 200, 301)).against(baseline)) == "+0.5 ± 2.7% †"


def test_arithmetic_is_held_closer_than_a_prediction():
    assert figure("x", 100, 105.0, "ms", Basis.PREDICTION).verdict == "agrees"
    assert figure("x", 100, 105.0, "ms", Basis.ARITHMETIC, "why").verdict == "disagrees"
    assert figure("x", 20, 25.0, "%", Basis.INPUT, "why").difference == "+5.0 points"


def test_a_disagreement_needs_a_reason():
    with pytest.raises(ValueError, match="Find out why"):
        figure("x", 100, 111.0, "ms", Basis.PREDICTION)
    with pytest.raises(ValueError, match="Find out why"):
        trend("x", "rises", "falls", False, Basis.PREDICTION)


def test_only_the_reasons_that_apply_are_listed():
    claims = [
        figure("a", 1, 1.0, "", Basis.INPUT, "unused"),
        unknown("b", "2", "lost"),
        unknown("c", "3", "lost"),
    ]
    table = TEMPLATES.get_template("parts.jinja").module.claim_table(claims)
    assert table.count("**not computed** (1)") == 2
    assert table.endswith("|\n\n1. lost\n")


def test_a_conclusion_that_is_no_longer_true_stops_its_page():
    sentence = TEMPLATES.from_string("{% do expect(true, a < b) %}A is less.")
    assert sentence.render(a=1, b=2) == "A is less."
    with pytest.raises(ValueError, match="Condition 2"):
        sentence.render(a=2, b=1)


def test_the_same_figures_give_the_same_chart(tmp_path):
    for name in "ab":
        Chart(name, "footer", [Bars("Days", {"none": Sample((10, 12)), "slow": 7.0})]).save(tmp_path)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert b">11.0<" in (tmp_path / "a.svg").read_bytes()


@pytest.mark.parametrize("name", STUDIES)
def test_repetitions_are_paired(name):
    ini = SIMULATIONS / name / "omnetpp.ini"
    for config in re.findall(r"^\[Config (\w+)]", ini.read_text(), re.M):
        assert all(run.seed_set == run.repetition for run in Scenario(ini, []).runs(config))


def test_the_chips_edhoc_is_the_shipped_one_but_for_p256():
    ours = (SIMULATIONS / "atecc-coin-cell/models/handshakes/edhoc-atecc608a.json").read_text()
    shipped = (MODELS / "handshakes/edhoc.json").read_text()
    assert json.loads(ours.replace("@atecc608a", ""))["flights"] == json.loads(shipped)["flights"]


def test_the_pic18s_derived_current_is_its_ciphers():
    library = Library([SIMULATIONS / "pic18-hardware-aes/models", MODELS])
    for mhz in (8, 16, 32, 64):
        board = library.board("pic18-derived", mhz * 1e6)
        cost = library.cipher("aes128@vracar", board).call(board, "encrypt", 16)
        assert cost.joules == pytest.approx(cost.seconds * board.active_current() * board.voltage)


def test_the_simulator_meets_the_closed_forms_and_crossbows_example(toolchain, tmp_path):
    findings = examine("validation", tmp_path)
    arithmetic = [claim for claim in findings.claims if claim.basis is Basis.ARITHMETIC]
    assert [claim.verdict for claim in arithmetic] == ["agrees"] * 6
    assert "6,880 µs" in render("validation", findings.values)
