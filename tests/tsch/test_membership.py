"""Joining, keeping in step, back-off, and life after a death."""

import re

import pytest

from ciphermote import paths
from support.link import mac_count
from support.simulate import assert_conserved, simulate
from support.tsch import FORMED, SCHEDULES, TSCH, steady

LINE = '*.layout = "line"\n'


def test_a_scanning_node_hears_one_beacon_in_as_many_as_there_are_channels(toolchain, tmp_path):
    (tmp_path / "links.csv").write_text(
        "src,dst,pdr\n" + "".join(f"0,{n},1\n{n},0,1\n" for n in range(1, 151))
    )
    settings = '*.numSensors = 150\n*.linkTable = "links.csv"\n**.traffic = "none"\n**.unicastSlotframe = 7\n'
    outcome = simulate(toolchain, tmp_path, settings + '**.timeslot = "15ms"\n' + steady(1))
    times = [node["tsch_join_time_s"] for node in outcome.sensors]
    # The first beacon comes at once, and three more must come on average.
    assert sum(times) / len(times) == pytest.approx(3 * 14, rel=0.25)


@pytest.mark.parametrize(("leaf", "an_hour"), [("true", 3600 / 57), ("false", 0)])
def test_keep_alives_stand_in_for_the_parents_beacons(toolchain, tmp_path, leaf, an_hour):
    settings = f'*.numSensors = 1\n**.traffic = "none"\n**.leaf = {leaf}\n'
    short, long = (simulate(toolchain, tmp_path, settings + steady(seconds)) for seconds in (1, 3601))
    assert long["tsch_keep_alives"] - short["tsch_keep_alives"] == pytest.approx(an_hour, abs=1.5)
    assert long["tsch_desyncs"] == 0


@pytest.mark.parametrize("routing", ["tree", "rpl"])
def test_a_node_that_is_cut_off_scans_until_it_dies(toolchain, tmp_path, routing):
    settings = f'*.numSensors = 2\n**.routingProtocol = "{routing}"\n*.sensor[0].batteryEnergy = 60J\n'
    settings += '**.batteryEnergy = 300J\n*.stopAt = "all-dead"\n*.lifetimeMode = "exact"\n'
    outcome = simulate(toolchain, tmp_path, settings + LINE + TSCH)
    assert_conserved(outcome)
    assert outcome.node("sensor[1]")["tsch_desyncs"] == 1
    scanning = (outcome["all_dead_days"] - outcome["first_death_days"]) * 86400 - 120
    assert 3 * 18.8e-3 * scanning == pytest.approx(240, rel=0.25)


def test_a_child_moves_to_another_parent_without_leaving(toolchain, tmp_path):
    (tmp_path / "places.csv").write_text("x,y\n0,0\n30,5\n30,-10\n60,0\n")
    settings = (
        '*.numSensors = 3\n*.layout = "places.csv"\n*.sensor[0].batteryEnergy = 15J\n**.sendInterval = 10s\n'
    )
    outcome = simulate(toolchain, tmp_path, settings + steady(20000))
    assert_conserved(outcome)
    assert FORMED < outcome["first_death_days"] * 86400 < 15000
    assert outcome.node("sensor[2]")["parent"] == "sensor[0]"
    assert outcome["tsch_desyncs"] == 0
    assert sum(outcome.losses.values()) < 8


def test_a_sender_backs_off_over_ever_more_shared_cells(toolchain, tmp_path):
    (tmp_path / "links.csv").write_text("src,dst,pdr\n1,2,1\n2,1,0.8\n")
    settings = '*.numSensors = 1\n*.linkTable = "links.csv"\n**.timeslot = "15ms"\n**.sendInterval = 15s\n'
    outcome = simulate(toolchain, tmp_path, settings + steady(60000, "minimal"))
    failure = 1 - 0.8 * (1 - 0.105 / 14)  # the sink may be sending a beacon
    # Half a slotframe; after each failure, one more and half of the window; then the exchange.
    frames = 0.5 + sum(failure**tries * (1 + (2 ** min(1 + tries, 5) - 1) / 2) for tries in range(1, 8))
    assert outcome["latency_mean_s"] == pytest.approx(frames * 0.105 + 0.0104, rel=0.07)


@pytest.mark.parametrize(("schedule", "slots"), [("minimal", 7), ("orchestra", 17)])
def test_a_saturated_link_fills_each_cell(toolchain, tmp_path, schedule, slots):
    settings = '*.numSensors = 1\n**.timeslot = "15ms"\n**.traffic = "saturating"\n**.payload = 98B\n'
    outcome = simulate(toolchain, tmp_path, settings + steady(300, schedule))
    assert outcome["link_capacity_bps"] == pytest.approx(8 * 104 / (slots * 0.015))
    assert 0.94 < outcome["goodput_bps"] / (8 * 98 / (slots * 0.015)) <= 1.001


def test_hopping_gets_past_a_dead_channel(toolchain, tmp_path):
    rows = "".join(f"{a},{b},{int(c != 15)},{c}\n" for a, b in ((1, 2), (2, 1)) for c in (15, 20, 25, 26))
    (tmp_path / "links.csv").write_text("src,dst,pdr,channel\n" + rows)
    outcome = simulate(
        toolchain,
        tmp_path,
        '*.numSensors = 1\n*.linkTable = "links.csv"\n**.timeslot = "15ms"\n**.sendInterval = 5s\n'
        + steady(5000),
    )
    assert outcome["delivery_ratio"] > 0.995
    # A retry comes 1 to 4 slotframes later, and the fourth is on the dead channel again.
    assert mac_count(outcome, "retries", "sensor[0]") == pytest.approx(1000 * 0.25 / 0.75, rel=0.2)


def lives(toolchain, folder, settings, seeds):
    def mean(mode, column):
        return sum(outcome[column] for outcome in runs[mode]) / seeds

    runs = {
        mode: [
            simulate(toolchain, folder, f'*.lifetimeMode = "{mode}"\n{settings}', seed)
            for seed in range(seeds)
        ]
        for mode in ("fast-forward", "exact")
    }
    for outcome in (*runs["fast-forward"], *runs["exact"]):
        assert_conserved(outcome)
    assert mean("fast-forward", "simulated_s") < 0.4 * mean("exact", "simulated_s")
    columns = ("first_death_days", "half_dead_days", "all_dead_days", "packets_delivered", "tsch_frames_sent")
    return [{column: mean(mode, column) for column in columns} for mode in runs]


@pytest.mark.parametrize("routing", ["tree", "rpl"])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_fast_forward_is_within_2_percent_through_deaths_and_rejoining(
    toolchain, tmp_path, schedule, routing
):
    settings = f'*.numSensors = 5\n**.tschSchedule = "{schedule}"\n**.routingProtocol = "{routing}"\n'
    settings += '*.sensor[0].batteryEnergy = 600J\n**.batteryEnergy = 1500J\n*.stopAt = "all-dead"\n'
    fast, exact = lives(toolchain, tmp_path, settings + '**.linkCipher = "aes128-ccm"\n' + TSCH, seeds=1)
    print({column: f"{fast[column] / exact[column] - 1:+.2%}" for column in exact})
    assert fast == pytest.approx(exact, rel=0.02)


def test_the_manuals_schedule_carries_a_star_without_a_collision(toolchain, build_library, tmp_path):
    page = (paths.PROJECT / "docs" / "own-schedule.md").read_text()
    ned, cpp, ini = (re.search(rf"```{name}\n(.*?)```", page, re.S)[1] for name in ("ned", "cpp", "ini"))
    (tmp_path / "star").mkdir()
    (tmp_path / "star" / "Star.cc").write_text(cpp)
    (tmp_path / "StarSchedule.ned").write_text(ned)
    library = build_library(tmp_path / "star", "NAME=star", "SOURCE=Star.cc") / "star"
    settings = ini.replace("[General]", "").replace("= mine", f"= {library}") + "**.sendInterval = 1s\n"
    outcome = simulate(toolchain, tmp_path, settings + steady(300))
    assert_conserved(outcome)
    assert outcome["delivery_ratio"] > 0.995
    assert sum(outcome.scalars("retries").values()) == 0
    assert outcome["slotframe_s"] == pytest.approx(0.23, rel=0.002)
    assert "StarSchedule" not in (outcome["warnings"] or "")


def test_the_view_shows_who_scans_and_changes_no_result(toolchain, tmp_path):
    settings = '*.numSensors = 3\n**.linkCipher = "aes128-ccm"\n' + LINE + steady(60)
    gui = "cmdenv-fake-gui = true\nrecord-eventlog = true\neventlog-file = out.elog\n"
    plain, drawn = (simulate(toolchain, tmp_path, extra + settings) for extra in ("", gui))
    assert drawn.nodes == [pytest.approx(node) for node in plain.nodes]
    assert "t=scanning" in (tmp_path / "out.elog").read_text()
