"""The same scenarios on release 0.1 and on this checkout, in turns. docs/performance.md explains each row."""

import io
import math
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median, stdev
from typing import Annotated

import typer
from _simulator import Timed, simulator_or_exit, timed_run
from scipy.stats import t

from ciphermote import paths
from ciphermote.toolchain import Simulator
from ciphermote.toolchain.make import run_make

RELEASE = "950d5e9"
CCM = '**.linkCipher = "aes128-ccm"\n'
RARELY = CCM + "**.sendInterval = 300s\n"
FIRST = "**.payload = 48B\n**.listenTime = 1ms\n**.sendInterval = 30s\n"
CIPHERS, REPETITIONS, DAY = ("aes128-ccm", "aes128-gcm", "ascon128"), 5, 86400
FIRST_SEED = 100  # the work on pairing used those below
LONGEST_STAR_S = 300

Run = Callable[[str], Timed]
Figures = dict[str, float]


def exact(seconds: int) -> str:
    return f'*.lifetimeMode = "exact"\n*.stopAt = "time-limit"\n*.timeLimit = {seconds}s\n'


def changes(run: Run, seeds: range, more: str = "") -> tuple[dict[str, list[float]], float]:
    """Each cipher's change in lifetime under each seed, in per cent, and the CPU seconds of all."""
    runs = {
        cipher: [run(f'{FIRST}{more}**.linkCipher = "{cipher}"\nseed-set = {seed}') for seed in seeds]
        for cipher in ("none", *CIPHERS)
    }
    return {
        cipher: [
            100 * (own["first_death_days"] / none["first_death_days"] - 1)
            for own, none in zip(runs[cipher], runs["none"], strict=True)
        ]
        for cipher in CIPHERS
    }, sum(each.cpu_s for some in runs.values() for each in some)


def half_width(values: list[float]) -> float:
    return float(t.ppf(0.975, len(values) - 1)) * stdev(values) / math.sqrt(len(values))


def seeds_of(turn: int) -> range:
    return range(FIRST_SEED + turn * REPETITIONS, FIRST_SEED + (turn + 1) * REPETITIONS)


def precision(run: Run, turn: int) -> Figures:
    found, cpu_s = changes(run, seeds_of(turn))
    return {"CPU s": cpu_s} | {f"± points, {cipher}": half_width(found[cipher]) for cipher in CIPHERS}


def coverage(run: Run, sets: int = 20) -> str:
    """The truth is the mean of exact runs, on batteries that last two and a half days."""
    truth, _ = changes(run, range(REPETITIONS), '*.lifetimeMode = "exact"\n**.capacityScale = 0.05\n')
    trials = [changes(run, seeds_of(turn))[0] for turn in range(sets)]
    rows = ["Those intervals against exact runs, in this checkout"]
    for cipher in CIPHERS:
        true, found = mean(truth[cipher]), [trial[cipher] for trial in trials]
        held = sum(abs(mean(each) - true) <= half_width(each) for each in found)
        rows.append(
            f"  {cipher:12} exact {true:.2f} ± {half_width(truth[cipher]):.2f}%, "
            f"fast-forward {mean(map(mean, found)):.2f}%; {held} of {sets} intervals hold it"
        )
    return "\n".join(rows)


def hundred(run: Run, _turn: int) -> Figures:
    fast, short, long = (run(f"*.numSensors = 100\n{CCM}{more}") for more in ("", exact(1000), exact(11000)))
    rate = (long.cpu_s - short.cpu_s) / 10000
    return {
        "CPU s to the first death": fast.cpu_s,
        "CPU s for 10,000 s of every event": 10000 * rate,
        "times faster than exact": fast["first_death_days"] * DAY * rate / fast.cpu_s,
    }


def last_death(run: Run, _turn: int) -> Figures:
    field = '*.numSensors = 100\n*.layout = "random"\n*.spacing = 20m\n'
    return {"CPU s": run(f'{field}{CCM}*.stopAt = "all-dead"').cpu_s}


def large(run: Run, _turn: int) -> Figures:
    small, big = (run(f"*.numSensors = {n}\n*.numSinks = {n // 100}\n{RARELY}") for n in (1000, 10000))
    return {"CPU s": big.cpu_s, "MB": big.megabytes, "times that of 1,000": big.cpu_s / small.cpu_s}


def star(run: Run, _turn: int) -> Figures:
    settings = f'*.layout = "star"\n*.spacing = 20m\n{RARELY}cpu-time-limit = {LONGEST_STAR_S}s'
    small, big = (run(f"*.numSensors = {n}\n{settings}") for n in (125, 500))
    return {f"CPU s, stopped at {LONGEST_STAR_S}": big.cpu_s, "times that of 125": big.cpu_s / small.cpu_s}


@dataclass(frozen=True)
class Case:
    title: str
    measure: Callable[[Run, int], Figures]


CASES = {
    "precision": Case("The first scenario of 0.1, five repetitions", precision),
    "hundred": Case("100 sensors in a grid", hundred),
    "last-death": Case("100 random sensors to the last death", last_death),
    "large": Case("10,000 sensors and 100 sinks", large),
    "star": Case("A star of 500", star),
}


def released(current: Simulator) -> Simulator:
    folder = paths.PROJECT / "build" / "release"
    if not (folder / "Makefile").exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=paths.PROJECT, capture_output=True)
        if archive.returncode:
            print(f"Left out: this needs a git checkout that has commit {RELEASE}.")
            sys.exit(0)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    run_make("library of release 0.1", current.toolchain, folder, folder / "build.log", "library")
    return replace(
        current,
        library=folder / "src" / current.library.name,
        ned_folders=(folder / "src" / "ciphermote", *current.ned_folders[1:]),
    )


def lines(case: Case, runs: list[Run], repeats: int) -> Iterator[str]:
    rounds = [[case.measure(run, turn) for run in runs] for turn in range(repeats)]
    for name in rounds[0][0]:
        columns = ([figures[name] for figures in side] for side in zip(*rounds, strict=True))
        cells = (f"{median(each):.4g} ({min(each):.4g} to {max(each):.4g})" for each in columns)
        yield f"  {name:36}" + "".join(f"{cell:28}" for cell in cells)


def main(
    only: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(CASES)}.")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Of which the median counts.")] = 3,
    release: Annotated[bool, typer.Option(help="Also run release 0.1.")] = True,
) -> None:
    if strangers := set(only or ()) - set(CASES):
        raise typer.BadParameter(f"{', '.join(sorted(strangers))}: choose from {', '.join(CASES)}.")
    current = simulator_or_exit()
    sides = {"This checkout": current} | ({"Release 0.1": released(current)} if release else {})
    with tempfile.TemporaryDirectory() as folder:

        def runner(simulator: Simulator) -> Run:
            return lambda text: timed_run(
                simulator, Path(folder), f"network = ciphermote.SensorNetwork\n{text}"
            )

        print(f"{'Median (least to most)':38}" + "".join(f"{side:28}" for side in sides))
        for name in only or CASES:
            print(
                CASES[name].title, *lines(CASES[name], list(map(runner, sides.values())), repeats), sep="\n"
            )
            if name == "precision":
                print(coverage(runner(current)))
            sys.stdout.flush()


if __name__ == "__main__":
    typer.run(main)
