"""What `ciphermote run` costs beyond the simulations.

1. The same runs on the same cores, by `opp_runall` and by `ciphermote run`.
2. How long a finished sweep of 1,000 runs takes to be recognised as such, start-up and tables included.
3. 200 simulations killed at random moments and resumed, against the same uninterrupted.

The commands that are compared take turns, each into an empty folder. A figure is the median of the rounds,
with the least and the most, and a ratio is taken within each round. CPU time covers every child process.
"""

import argparse
import csv
import random
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ciphermote.sweep.request import available_cores
from ciphermote.toolchain import build_simulator, find_toolchain

TARGET_TABLES, TARGET_REPORT, TARGET_FINISHED_S = 1.0, 1.15, 5
SCENARIO = """[General]
network = ciphermote.SensorNetwork
repeat = {repeat}
seed-set = ${{repetition}}
*.numSensors = {sensors}
**.linkCipher = ${{cipher="none", "aes128-ccm", "aes128-gcm", "ascon128"}}
"""


def scenario(folder, runs, sensors, more=""):
    folder.mkdir()
    (folder / "omnetpp.ini").write_text(SCENARIO.format(repeat=runs // 4, sensors=sensors) + more)
    return folder


def ciphermote(*options):
    return [sys.executable, "-m", "ciphermote", "run", *options]


def timed(command, folder):
    """Wall and CPU seconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def spread(values, unit, digits=1):
    middle, least, most = (f"{pick(values):.{digits}f}" for pick in (statistics.median, min, max))
    return f"{middle}{unit} ({least} to {most})"


def times(rounds):
    walls, cpus = zip(*rounds, strict=True)
    return f"{spread(walls, ' s')} wall, {spread(cpus, ' s')} CPU"


def verdict(values, target):
    return "met" if statistics.median(values) <= target else "missed"


def against_runall(folder, simulator, jobs, repeats):
    # opp_runall joins its arguments into a shell command unquoted, so the lists go in a file.
    _, _, _, _, library, _, ned_path, *exclusions = simulator.command()
    lists = [f"ned-path = {ned_path}", *(f"ned-package-exclusions = {each}" for each in exclusions[1:])]
    (folder / "paths.ini").write_text("\n".join(lists))
    binaries = simulator.toolchain.omnetpp / "bin"
    runall = [
        sys.executable,
        binaries / "opp_runall",
        f"-j{jobs}",
        simulator.toolchain.opp_run,
        "-l",
        library,
    ]
    runall += ["-u", "Cmdenv", "-f", "paths.ini", "-f", "omnetpp.ini", "-c", "General"]
    base, tables, both = [], [], []
    for _ in range(repeats):
        base.append(timed(runall, folder))
        tables.append(timed(ciphermote(f"-j{jobs}", "-o", "ours", "--no-report"), folder))
        report = timed([sys.executable, "-m", "ciphermote", "report", "ours"], folder)
        both.append(tuple(map(sum, zip(tables[-1], report, strict=True))))
        for name in ("results", "ours"):
            shutil.rmtree(folder / name)
    print(f"{'opp_runall':30}{times(base)}")
    for name, rounds, target in (
        ("ciphermote run --no-report", tables, TARGET_TABLES),
        ("  and then ciphermote report", both, TARGET_REPORT),
    ):
        wall, cpu = ([a[kind] / b[kind] for a, b in zip(rounds, base, strict=True)] for kind in (0, 1))
        print(f"{name:30}{times(rounds)}")
        print(f"{'':30}{spread(wall, 'x', 2)} wall, {spread(cpu, 'x', 2)} CPU")
        print(f"{'':30}Target of {target}x wall: {verdict(wall, target)}")


def finished_sweep(folder, engine, repeats):
    timed(ciphermote("--engine", engine), folder)
    rounds = [timed(ciphermote("--engine", engine), folder) for _ in range(repeats)]
    print(f"A finished sweep of 1,000 runs ({engine}): {times(rounds)}")
    print(f"Target of {TARGET_FINISHED_S} s wall: {verdict([wall for wall, _ in rounds], TARGET_FINISHED_S)}")


def killed_sweep(folder):
    def tables(name):
        rows = {path.name: list(csv.DictReader(path.open())) for path in (folder / name).glob("*.csv")}
        return {file: [row | {"wall_s": ""} for row in table] for file, table in rows.items()}

    wall, _ = timed(ciphermote("--no-report", "-o", "whole"), folder)
    chance, kills = random.Random(1), 0
    while True:
        try:
            command = ciphermote("--no-report", "-o", "killed", "--quiet")
            subprocess.run(
                command, cwd=folder, check=True, timeout=chance.uniform(0.05, 0.3) * wall + kills / 5
            )
            break
        except subprocess.TimeoutExpired:
            kills += 1
    same = tables("killed") == tables("whole")
    print(f"200 runs, killed {kills} times: the tables are {'the same' if same else 'DIFFERENT'}.")
    if not same:
        sys.exit(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=200, help="for the comparison with opp_runall")
    parser.add_argument("--sensors", type=int, default=25, help="for the comparison with opp_runall")
    parser.add_argument("--jobs", type=int, default=available_cores())
    parser.add_argument("--repeats", type=int, default=3, help="rounds of what is timed")
    parser.add_argument("--only", choices=["runall", "finished", "kill"])
    parser.add_argument("--engine", help="that fills the finished sweep")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    toolchain = find_toolchain()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if not toolchain:
            print("Left out: the comparison with opp_runall and the killed sweep need OMNeT++ with INET.")
        elif arguments.only in (None, "runall"):
            print(f"{arguments.runs} runs of {arguments.sensors} sensors, {arguments.jobs} at a time")
            folder = scenario(scratch / "runall", arguments.runs, arguments.sensors)
            against_runall(folder, build_simulator(toolchain), arguments.jobs, arguments.repeats)
        if arguments.only in (None, "finished"):
            engine = arguments.engine or ("omnetpp" if toolchain else "estimate")
            finished_sweep(scenario(scratch / "finished", 1000, 25), engine, arguments.repeats)
        if toolchain and arguments.only in (None, "kill"):
            killed_sweep(scenario(scratch / "killed", 200, 2))


if __name__ == "__main__":
    main()
