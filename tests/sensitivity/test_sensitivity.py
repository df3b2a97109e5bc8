"""The ranges from the energy books against reruns, and `sensitivity` against closed forms."""

import json

import pandas as pd
import pytest

import ciphermote
from ciphermote import UserError, paths
from ciphermote.results import lifetime_ranges
from ciphermote.results.inputs import FIGURES
from ciphermote.results.studies import studies
from ciphermote.results.uncertainty import Uncertainty
from ciphermote.sensitivity import sensitivity

HEAD = "[General]\nnetwork = ciphermote.SensorNetwork\n"
LEAF = (
    HEAD
    + """*.numSensors = 1
**.platform = "nrf52840"
**.macProtocol = "csma"
**.leaf = true
**.batteryType = "cr2032"
**.sendInterval = 60s
**.linkCipher = "ascon128"
"""
)
GRID = (
    HEAD
    + """*.numSensors = 8
**.macProtocol = "xmac"
**.sendInterval = 30s
**.linkCipher = "aes128-gcm@c-portable"
"""
)
THREAD = (
    HEAD
    + """*.numSensors = 3
*.layout = "star"
*.spacing = 10m
**.platform = "nrf52840"
**.macProtocol = "thread"
**.leaf = true
**.batteryType = "cr2032"
**.pollInterval = 5s
**.sendInterval = 60s
**.linkCipher = "aes128-ccm"
"""
)
QUICK = {"quiet": True, "jobs": 1}


def scenario(folder, text):
    (folder / "omnetpp.ini").write_text(text)
    return folder


def compare_books_with_reruns(folder, engine):
    results = ciphermote.run(folder, engine=engine, report=False, **QUICK)
    outlook = Uncertainty(results, studies(results)[0]).leading
    reruns = sensitivity(folder, engine=engine, **QUICK).set_index("input")
    figures = [figure for figure in FIGURES if figure.name in reruns.index]
    assert len(figures) >= 8
    for figure in figures:
        ends = sorted(reruns.loc[figure.name, ["lifetime_low_days", "lifetime_high_days"]])
        assert outlook.days(figure) == pytest.approx(ends, rel=0.03), figure.name
    assert outlook.range == pytest.approx(
        reruns[["all_low_days", "all_high_days"]].iloc[0].tolist(), rel=0.05
    )


@pytest.mark.parametrize("text", [GRID, THREAD], ids=["xmac", "thread"])
def test_the_books_agree_with_estimating_again(tmp_path, text):
    compare_books_with_reruns(scenario(tmp_path, text), "estimate")


@pytest.mark.parametrize(
    "text",
    [LEAF, *(pytest.param(text, marks=pytest.mark.exhaustive) for text in (GRID, THREAD))],
    ids=["leaf", "xmac", "thread"],
)
def test_the_books_agree_with_simulating_again(toolchain, tmp_path, text):
    compare_books_with_reruns(scenario(tmp_path, text), "omnetpp")


def test_a_sleep_current_moves_the_lifetime_as_its_closed_form_says(tmp_path):
    folder = scenario(tmp_path, LEAF + "**.batteryCharge = 200mAh\n")
    table = sensitivity(
        folder, engine="estimate", target="3y", ranges=["cpu_sleep_current=2uA..5uA"], morris=4, **QUICK
    )
    row = table.set_index("input").loc["cpu_sleep_current"]
    microampere_days = 200e3 / 24
    others = microampere_days / row["lifetime_days"] - row["nominal"]
    assert row["lifetime_high_days"] == pytest.approx(microampere_days / (others + 5), rel=1e-3)
    assert row["break_even"] == pytest.approx(microampere_days / (3 * 365.25) - others, rel=0.01)
    assert row["rank"] == 1
    assert row["morris_mean_days"] == pytest.approx(
        row["lifetime_low_days"] - row["lifetime_high_days"], rel=0.3
    )
    assert list(pd.read_csv(folder / "results/sensitivity.csv")["input"]) == list(table["input"])


def test_a_profiles_own_range_replaces_the_assumption(tmp_path):
    profile = json.loads((paths.MODELS / "platforms/nrf52840.json").read_text())
    profile["ranges"] = {"sleep_current_ua": {"low_percent": 0, "high_percent": 200, "source": "our bench"}}
    (tmp_path / "models/platforms").mkdir(parents=True)
    (tmp_path / "models/platforms/nrf52840.json").write_text(json.dumps(profile))
    ciphermote.run(scenario(tmp_path, LEAF), engine="estimate", **QUICK)
    page = (tmp_path / "results/report.html").read_text()
    assert all(text in page for text in ("our bench", "+0% to +200%", "assumed for evidence of the class"))
    assert "CPU&#39;s sleep current matters most" in page
    results = ciphermote.load(tmp_path / "results")
    ((_, _, low, high),) = lifetime_ranges(results).to_numpy()
    assert low < 0.5 * results.summary["first_death_days_mean"].item() < 0.5 * high


def test_close_ciphers_may_swap_and_distant_ones_do_not(tmp_path):
    ciphers = '${c="none", "aes128-ccm@c-portable", "aes128-gcm@nist-small"}'
    folder = scenario(tmp_path, GRID.replace('"aes128-gcm@c-portable"', ciphers))
    results = ciphermote.run(folder, engine="estimate", report=False, **QUICK)
    assert Uncertainty(results, studies(results)[0]).swaps == []
    borrowed = 'c="aes128-ccm@arduinolibs", "aes128-ccm@c-portable"'
    folder = scenario(tmp_path, GRID.replace('"aes128-gcm@c-portable"', "${" + borrowed + "}"))
    results = ciphermote.run(folder, engine="estimate", report=False, **QUICK)
    assert len(Uncertainty(results, studies(results)[0]).swaps) == 1


def test_an_order_within_chance_is_open(tmp_path):
    ciphers = '${c="none", "aes128-ccm@c-portable", "aes128-gcm@nist-small"}'
    folder = scenario(tmp_path, GRID.replace('"aes128-gcm@c-portable"', ciphers))
    results = ciphermote.run(folder, engine="estimate", report=False, **QUICK)
    (study,) = studies(results)
    _, ccm, _ = study.points
    gap = 100 * (study.points[0]["first_death_days_mean"] / ccm["first_death_days_mean"] - 1)
    for interval, open_with_none in ((0.9 * gap, False), (1.1 * gap, True)):
        ccm["first_death_days_diff_pct_ci95"] = interval
        assert (
            any(longer["protection"] == "none" for longer, _ in Uncertainty(results, study).swaps)
            == open_with_none
        )


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ("payload", "expected NAME=LOW..HIGH"),
        ("colour=1..2", "name a numeric key"),
        ("cpu_sleep_current=1s..2s", "both ends in uA"),
        ("driver_work=0x..1x", "above zero"),
    ],
)
def test_a_bad_range_is_refused(tmp_path, vary, cause):
    with pytest.raises(UserError, match=cause):
        sensitivity(scenario(tmp_path, LEAF), engine="estimate", ranges=[vary], **QUICK)


def test_a_users_file_in_the_way_stays(tmp_path):
    (tmp_path / "sensitivity.csv").write_text("mine")
    with pytest.raises(UserError, match="would be replaced"):
        sensitivity(scenario(tmp_path, LEAF), engine="estimate", output=tmp_path, **QUICK)
