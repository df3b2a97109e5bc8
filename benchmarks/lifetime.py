"""Fast-forward's accuracy against exact runs, and its speed. docs/performance.md explains each row."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated

import typer
from _simulator import Timed, simulator_or_exit, timed_run
from rich.console import Console
from rich.table import Table

DAY = 86400
CIPHER = "aes128-gcm@nist-small"
# Batteries are large enough that nine tenths of the time is skipped, and loads high enough that the
# cipher costs at least 5% of the lifetime.
SMALL_NETWORKS = {
    "xmac": "**.batteryEnergy = 200J",
    "bmac": "**.batteryEnergy = 300J",
    "lmac": "**.batteryEnergy = 500J",
    "csma": "**.batteryEnergy = 4000J\n**.sendInterval = 6s",
}
TARGETS = {"first_death_days": 2, "partition_days": 5, "half_dead_days": 5, "packets_delivered": 5}
EXACT = '*.lifetimeMode = "exact"\n'

Run = Callable[[str], Timed]


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def accuracy(run: Run, seeds: int) -> Table:
    table = Table("MAC", "What", "Exact", "Its spread", "Fast-forward", "Off by", "Target", "")
    for mac, settings in SMALL_NETWORKS.items():
        scenario = f'*.numSensors = 15\n**.macProtocol = "{mac}"\n{settings}\n'
        secured = f'{scenario}*.stopAt = "all-dead"\n**.linkCipher = "{CIPHER}"\n'
        exact, fast, exact_plain, fast_plain = (
            [run(f"seed-set = {seed}\n{text}") for seed in range(seeds)]
            for text in (EXACT + secured, secured, EXACT + scenario, scenario)
        )
        skipped = 1 - mean(r["simulated_s"] / r["calendar_days"] / DAY for r in fast)
        table.add_row(mac, "time skipped", "", "", f"{skipped:.1%}", "", "90%", verdict(skipped >= 0.9))
        for column, target in TARGETS.items():
            values = [r[column] for r in exact]
            theirs, ours = sum(values) / seeds, sum(r[column] for r in fast) / seeds
            if theirs != theirs:  # NaN: some runs never came to this
                reached = [f"{sum(r[column] > 0 for r in runs)} of {seeds}" for runs in (exact, fast)]
                table.add_row("", f"{column}, runs that reach it", reached[0], "", reached[1])
                continue
            off = 100 * (ours / theirs - 1)
            cells = [f"{theirs:.5g}", f"{stdev(values) / theirs:.2%}", f"{ours:.5g}", f"{off:+.2f}%"]
            table.add_row("", column, *cells, f"{target}%", verdict(abs(off) <= target))
        costs = [
            [100 * (1 - a["first_death_days"] / b["first_death_days"]) for a, b in zip(*pair, strict=True)]
            for pair in ((exact, exact_plain), (fast, fast_plain))
        ]
        off = mean(costs[1]) - mean(costs[0])
        cells = [
            f"{mean(costs[0]):.2f}%",
            f"{stdev(costs[0]):.2f} pt",
            f"{mean(costs[1]):.2f}%",
            f"{off:+.2f} pt",
        ]
        table.add_row(
            "", "lifetime lost to the cipher", *cells, "1 pt", verdict(abs(off) <= 1), end_section=True
        )
    return table


def speed(run: Run) -> Table:
    table = Table("What", "Measured", "Target", "")
    hundred = '*.numSensors = 100\n**.linkCipher = "aes128-ccm"\n'
    runs = [run(f"seed-set = {seed}\n{hundred}") for seed in range(3)]
    short, long = (run(f'{hundred}{EXACT}*.stopAt = "time-limit"\n*.timeLimit = {s}s') for s in (1000, 11000))
    exact_s = mean(r["first_death_days"] for r in runs) * DAY * (long.cpu_s - short.cpu_s) / 10000
    fast_s = mean(r.cpu_s for r in runs)
    label = f"100 sensors to first death ({runs[0]['first_death_days']:.0f} days)"
    table.add_row(label, f"{fast_s:.1f} s", "about 30 s", verdict(fast_s <= 30))
    ratio = exact_s / fast_s
    table.add_row(f"  against exact, at {exact_s:.0f} s", f"{ratio:.0f}x", "5000x", verdict(ratio >= 5000))
    half = run(hundred + '*.stopAt = "half-dead"')
    label = f"100 sensors to half-dead ({half['half_dead_days']:.0f} days)"
    table.add_row(label, f"{half.cpu_s:.1f} s", "about 300 s", verdict(half.cpu_s <= 300))
    large = run('*.numSensors = 1000\n*.numSinks = 10\n**.sendInterval = 300s\n**.linkCipher = "aes128-ccm"')
    label = f"1,000 sensors to first death ({large['first_death_days']:.0f} days)"
    measured = f"{large.cpu_s:.1f} s, {large.megabytes:.0f} MB"
    table.add_row(
        label, measured, "about 600 s, 1 GB", verdict(large.cpu_s <= 600 and large.megabytes < 1000)
    )
    return table


def main(seeds: Annotated[int, typer.Option(help="Of the accuracy rows; 0 leaves them out.")] = 10) -> None:
    console = Console(width=120)
    with tempfile.TemporaryDirectory() as folder:
        simulate = partial(timed_run, simulator_or_exit(), Path(folder))

        def run(settings: str) -> Timed:
            return simulate(f"network = ciphermote.SensorNetwork\n{settings}")

        console.print(speed(run))
        if seeds:
            console.print(accuracy(run, seeds))


if __name__ == "__main__":
    typer.run(main)
