"""Fast-forward against exact runs and closed forms. benchmarks/lifetime.py does so at full size."""

import math

import pytest

from support.simulate import DAY, assert_conserved, simulate

SMALL = """
    *.numSensors = 8
    **.sendInterval = 10s
    **.beaconInterval = 30s
"""


@pytest.mark.parametrize(("mac", "joules"), [("xmac", 150), ("bmac", 300), ("lmac", 120), ("csma", 1500)])
def test_it_agrees_with_an_exact_run_through_deaths_and_repairs(toolchain, tmp_path, mac, joules):
    settings = f'{SMALL}*.stopAt = "all-dead"\n**.macProtocol = "{mac}"\n**.linkCipher = "ascon128"\n'
    # Unequal batteries put the deaths far apart, so that each has a repair that matters.
    settings += f"*.sensor[3].batteryEnergy = {joules / 2}J\n**.batteryEnergy = {joules}J\n"
    fast = simulate(toolchain, tmp_path, settings)
    exact = simulate(toolchain, tmp_path, settings + '*.lifetimeMode = "exact"')
    assert fast["simulated_s"] < 0.35 * exact["simulated_s"]
    assert fast["first_death_days"] == pytest.approx(exact["first_death_days"], rel=0.02)
    for column in ("half_dead_days", "all_dead_days", "packets_delivered", "crypto_energy_share"):
        assert fast[column] == pytest.approx(exact[column], rel=0.04), column
    assert_conserved(fast)


def test_intervals_follow_the_tolerance(toolchain, tmp_path):
    """tests/random holds the intervals against exact runs."""
    settings = SMALL + '**.traffic = "poisson"\n'
    close, rough = (simulate(toolchain, tmp_path, settings + f"*.tolerance = {t}") for t in (0.005, 0.02))
    assert 1 < close["first_death_high_days"] / close["first_death_days"] <= 1.0051
    assert 1.0051 < rough["first_death_high_days"] / rough["first_death_days"] <= 1.021
    assert rough["first_death_low_days"] < close["first_death_days"] < rough["first_death_high_days"]
    assert close["simulated_s"] > 4 * rough["simulated_s"]


def test_the_timeline_counts_down(toolchain, tmp_path):
    settings = '*.numSensors = 4\n*.layout = "line"\n*.stopAt = "all-dead"\n*.sensor[1].batteryEnergy = 2000J'
    outcome = simulate(toolchain, tmp_path, settings)
    timeline = outcome.timeline
    assert timeline["nodes_alive"] == [4, 3, 2, 1, 0, 0]
    assert timeline["nodes_connected"][:2] == [4, 1]
    assert timeline["days"][1] == outcome["first_death_days"] == outcome["partition_days"]
    assert timeline["goodput_bps"][:2] == pytest.approx([4 * 24 * 8 / 60, 24 * 8 / 60], rel=0.02)
    assert outcome["half_dead_days"] == timeline["days"][2]


def test_a_run_stops_at_its_milestone_and_leaves_later_ones_empty(toolchain, tmp_path):
    outcome = simulate(toolchain, tmp_path, '*.numSensors = 15\n*.stopAt = "partition"')
    assert outcome["ended_by"] == "partition"
    assert outcome["first_death_days"] < outcome["partition_days"] == pytest.approx(outcome["calendar_days"])
    assert outcome["half_dead_days"] is None


SOLAR = '*.numSensors = 1\n**.macProtocol = "csma"\n**.batteryEnergy = 5000J\n'
LISTENING_W = 3 * (18.8 + 3.53) * 1e-3  # the radio listening, the CPU idle


def test_a_harvester_that_covers_the_draw_ends_at_the_horizon(toolchain, tmp_path):
    outcome = simulate(toolchain, tmp_path, SOLAR + "**.solarPower = 0.3W\n*.horizon = 1000d")
    assert (outcome["ended_by"], outcome["first_death_days"]) == ("horizon", None)
    assert outcome["calendar_days"] == pytest.approx(1000)
    assert "outlives" in outcome["warnings"]
    assert_conserved(outcome)


def test_a_harvester_that_falls_short_dies_when_an_exact_run_does(toolchain, tmp_path):
    # A half sine over half of the day averages 1/pi of its peak.
    settings = SOLAR + f"**.solarPower = {0.9 * math.pi * LISTENING_W}W\n"
    fast = simulate(toolchain, tmp_path, settings)
    exact = simulate(toolchain, tmp_path, settings + '*.lifetimeMode = "exact"')
    assert 5 < exact["first_death_days"] < 5000 / (0.1 * LISTENING_W) / DAY
    assert fast["first_death_days"] == pytest.approx(exact["first_death_days"], rel=0.005)
    assert_conserved(fast)


def test_a_tolerance_out_of_reach_gives_no_number(toolchain, tmp_path):
    settings = "*.numSensors = 1\n*.tolerance = 0.0001\n**.app.sensingCurrent = 0.1A\n"
    settings += "**.app.sensingTime = uniform(0s, 10s)\n"
    settings += "**.beaconInterval = 1d\n**.sendInterval = 1d"
    outcome = simulate(
        toolchain, tmp_path, settings + '\n**.macProtocol = "csma"\n**.leaf = true\n**.traffic = "poisson"'
    )
    assert (outcome["ended_by"], outcome["first_death_days"]) == ("unresolved", None)
    assert "50 days" in outcome["warnings"]


def test_extrapolation_from_a_run_cut_short_says_so(toolchain, tmp_path):
    outcome = simulate(toolchain, tmp_path, SMALL + '*.lifetimeMode = "extrapolate"\nsim-time-limit = 40s')
    assert outcome["first_death_days"] > 0
    assert "include start-up" in outcome["warnings"]


@pytest.mark.parametrize(("interval", "period"), [(300, 360), (150, 150), (240, 240)])
def test_a_period_is_stretched_by_up_to_a_quarter_to_hold_whole_beacon_intervals(
    toolchain, tmp_path, interval, period
):
    outcome = simulate(
        toolchain, tmp_path, f"*.numSensors = 3\n**.sendInterval = {interval}s\n*.tolerance = 0.2"
    )
    assert outcome["simulated_s"] / period == pytest.approx(10, abs=1)
    assert outcome["simulated_s"] % period == 0


def test_a_death_soon_after_another_needs_no_second_look(toolchain, tmp_path):
    def periods_for_second_death(joules):
        settings = f"""
            *.numSensors = 2
            *.layout = "star"
            *.tolerance = 0.1
            *.sensor[0].batteryEnergy = 1000J
            *.sensor[1].batteryEnergy = {joules}J
        """
        first, last = (
            simulate(toolchain, tmp_path, settings + f'*.stopAt = "{end}"')
            for end in ("first-death", "all-dead")
        )
        assert last["all_dead_days"] / last["first_death_days"] == pytest.approx(joules / 1000, rel=0.02)
        return (last["simulated_s"] - first["simulated_s"]) / 120

    assert periods_for_second_death(1100) == periods_for_second_death(2000) - 4


def test_stretching_a_period_does_not_draw_slow_work_into_it(toolchain, tmp_path):
    # Each sensor is asked every 3 h: more than 32 periods of 300 s, and less than 32 of 360 s.
    settings = "*.numSensors = 3\n**.sendInterval = 300s\n*.sink[*].requestInterval = 1h"
    assert simulate(toolchain, tmp_path, settings)["simulated_s"] < 4 * 3 * 3600
