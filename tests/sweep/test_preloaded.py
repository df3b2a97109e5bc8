"""Runs that are forked from a loaded simulator: equal to opp_run's, and as independent of one another."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

import ciphermote
from ciphermote.engines import Limits, preloaded
from ciphermote.engines.preloaded import Preloaded
from ciphermote.engines.process import run_simulator
from support.sweeps import SMALL_NETWORK, tables, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks runs")

ENDLESS = "**.batteryEnergy = 1e9J\ncmdenv-status-frequency = 0.1s\ncmdenv-autoflush = true"


def children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                found.append(int(status.parent.name))
    return found


def command_of(pid):
    """Empty once the process has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""


def servers(parent=None):
    return {pid for pid in children(parent or os.getpid()) if b"fork_server" in command_of(pid)}


@pytest.fixture
def new_servers():
    earlier = servers()
    return lambda: servers() - earlier


@pytest.fixture
def simulate(toolchain, tmp_path):
    pool = Preloaded()

    def simulate(more="", simulator=toolchain, **limits):
        (tmp_path / "omnetpp.ini").write_text(f"[General]\n{more}\n{SMALL_NETWORK}")
        return pool.run(simulator, toolchain.command("-s"), tmp_path, os.environ, Limits(**limits))

    return simulate


def sweep(folder, more, **options):
    (folder / "omnetpp.ini").write_text(f"{more}\n{SMALL_NETWORK}")
    return ciphermote.run(folder, **{"engine": "omnetpp", "report": False, "jobs": 1} | options)


def test_the_tables_equal_those_of_a_process_for_each_run(toolchain, tmp_path, monkeypatch):
    more = """repeat = 2
**.linkCipher = ${cipher="none", "ascon128"}
**.platform = ${platform="micaz", "missing"}
*.layout = "random"
*.numSensors = 6"""
    with monkeypatch.context() as patch:
        patch.setattr(preloaded, "run_simulator", None)
        forked = sweep(tmp_path, more, output=tmp_path / "forked", jobs=2)
    assert forked.runs["status"].value_counts().to_dict() == {"ok": 4, "failed": 4}
    monkeypatch.setattr(Preloaded, "run", lambda _self, _simulator, *rest: run_simulator(*rest))
    sweep(tmp_path, more, output=tmp_path / "plain", jobs=2)
    assert tables(tmp_path / "forked") == tables(tmp_path / "plain")


def test_one_server_outlasts_errors_crashes_and_memory_limits(simulate, new_servers):
    first = simulate()
    (server,) = new_servers()
    with pytest.raises(ciphermote.UserError, match=r"^Error.*missing"):
        simulate('**.platform = "missing"')
    with pytest.raises(ciphermote.UserError, match="memory limit of 20 MB"):
        simulate("*.numSensors = 500", memory_bytes=20_000_000)
    with ThreadPoolExecutor(1) as thread:
        crashing = thread.submit(simulate, ENDLESS, seconds=120)
        wait_until(lambda: children(server))
        os.kill(children(server)[0], signal.SIGKILL)
        with pytest.raises(ciphermote.UserError, match=r"ended abnormally \(Killed"):
            crashing.result()
    last = simulate(memory_bytes=10**9)
    assert new_servers() == {server}
    assert "Error" not in last
    assert last.splitlines()[-1] == first.splitlines()[-1]


def test_the_time_limit_ends_its_run_and_no_other(simulate, new_servers):
    simulate(seconds=600)
    (server,) = new_servers()
    with ThreadPoolExecutor(1) as thread:
        late = thread.submit(simulate, ENDLESS, seconds=2)
        wait_until(lambda: children(server))
        (run,) = children(server)
        with pytest.raises(ciphermote.UserError, match="time limit of 2 s"):
            late.result()
    wait_until(lambda: not command_of(run))
    assert "endSimulation" in simulate()


def test_a_server_that_was_killed_is_replaced(simulate, new_servers):
    simulate()
    (server,) = new_servers()
    os.kill(server, signal.SIGKILL)
    os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)
    assert "endSimulation" in simulate()
    assert len(new_servers()) == 1


def test_a_server_that_is_killed_takes_its_run_along(simulate, new_servers):
    simulate()
    (server,) = new_servers()
    with ThreadPoolExecutor(1) as thread:
        orphaned = thread.submit(simulate, ENDLESS, seconds=120)
        wait_until(lambda: children(server))
        (run,) = children(server)
        wait_until(lambda: Path(f"/proc/{run}/fd/0").resolve() == Path(os.devnull))
        os.kill(server, signal.SIGKILL)
        with pytest.raises(ciphermote.UserError, match=r"ended abnormally \(Killed"):
            orphaned.result()
    assert "endSimulation" in simulate()


def test_other_ned_files_get_a_server_in_place_of_the_idle_one(simulate, toolchain, tmp_path, new_servers):
    simulate()
    (before,) = new_servers()
    (tmp_path / "empty").mkdir()
    simulate(simulator=replace(toolchain, ned_folders=(*toolchain.ned_folders, tmp_path / "empty")))
    (after,) = new_servers()
    assert after != before


def test_opp_run_stands_in_where_the_libraries_do_not_load(simulate, toolchain, tmp_path, new_servers):
    assert "endSimulation" in simulate(simulator=replace(toolchain, library=tmp_path / "libabsent.so"))
    assert not new_servers()


def test_an_excluded_package_is_not_found(toolchain, tmp_path):
    runs = sweep(tmp_path, "ned-package-exclusions = ciphermote.app").runs
    assert list(runs["status"]) == ["failed"]


def test_a_sweep_leaves_no_server(toolchain, tmp_path, new_servers):
    sweep(tmp_path, "repeat = 3", jobs=2)
    assert not new_servers()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_a_sweep_that_is_stopped(toolchain, tmp_path, how):
    (tmp_path / "omnetpp.ini").write_text(f"{ENDLESS}\n{SMALL_NETWORK}")
    command = [sys.executable, "-m", "ciphermote", "run", tmp_path, "--engine", "omnetpp", "--quiet"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        try:
            wait_until(lambda: list(tmp_path.glob("ciphermote-*/results/run.*")))
            (server,) = servers(process.pid)
            (run,) = children(server)
            process.send_signal(how)
            wait_until(lambda: not command_of(server) and not command_of(run))
            process.wait()
        finally:
            process.kill()
    assert not list(tmp_path.glob("results/runs/*.json"))
