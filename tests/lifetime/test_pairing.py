"""Runs that differ only in their cipher meet the same chance, and that chance is still the right one."""

from statistics import mean, stdev

import pytest

from support.simulate import simulate

BUSY = """
    *.numSensors = 15
    **.platform = "nrf52840"
    **.sendInterval = 20s
    **.beaconInterval = 40s
    *.tolerance = 0.1
"""


def test_a_byte_more_moves_a_lifetime_far_less_than_another_seed(toolchain, tmp_path):
    def lives(payload):
        settings = f"{BUSY}**.payload = {payload}B"
        return [simulate(toolchain, tmp_path, settings, seed)["first_death_days"] for seed in range(8)]

    short, long = lives(24), lives(25)
    # With independent draws, the differences would spread 1.4 times as far as the lifetimes.
    assert stdev(a - b for a, b in zip(short, long, strict=True)) < 0.4 * stdev(short)


@pytest.mark.parametrize("mac", ["xmac", "bmac"])
@pytest.mark.parametrize("payload", [24, 200])
def test_paired_draws_give_the_power_and_latency_of_an_exact_run(toolchain, tmp_path, mac, payload):
    settings = f"""
        *.numSensors = 6
        *.layout = "line"
        **.macProtocol = "{mac}"
        **.payload = {payload}B
        *.stopAt = "time-limit"
        *.timeLimit = 40000s
    """
    # `extrapolate` pairs its draws, and up to a time limit it skips nothing.
    paired, exact = (
        simulate(toolchain, tmp_path, settings + f'*.lifetimeMode = "{mode}"')
        for mode in ("extrapolate", "exact")
    )
    assert paired["simulated_s"] == exact["simulated_s"]
    assert paired["latency_mean_s"] != exact["latency_mean_s"]
    assert paired["latency_mean_s"] == pytest.approx(exact["latency_mean_s"], rel=0.03)
    joules = [mean(node["energy_total_j"] for node in run.sensors) for run in (paired, exact)]
    assert joules[0] == pytest.approx(joules[1], rel=0.01)


def test_a_life_too_short_for_a_jump_is_the_exact_one(toolchain, tmp_path):
    settings = "*.numSensors = 8\n**.batteryEnergy = 0.9J\n"
    fast = simulate(toolchain, tmp_path, settings)
    exact = simulate(toolchain, tmp_path, settings + '*.lifetimeMode = "exact"')
    assert fast["simulated_s"] > 360  # a window has begun
    assert fast["first_death_days"] == exact["first_death_days"]
