"""Starts runs from fork servers, which spares each the loading of INET and the parsing of NED files."""

import json
import os
import signal
import subprocess
import sys
import threading
import uuid
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ciphermote.engines.base import Limits
from ciphermote.engines.process import checked, out_of_time, run_simulator, stoppable
from ciphermote.toolchain import Simulator


class Preloaded:
    """For any number of threads. It keeps as many servers as it has had runs at once."""

    def __init__(self) -> None:
        self._idle: list[_Server] = []
        self._unable: set[Simulator] = set()
        self._lock = threading.Lock()

    def run(
        self,
        simulator: Simulator,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        limits: Limits,
    ) -> str:
        """As `run_simulator`, for one of the simulator's commands. Where no server starts, it is that."""
        server = self._take(simulator)
        if not server:
            return run_simulator(command, folder, environment, limits)
        try:
            output, status = server.run(command, folder, environment, limits)
        except BaseException:
            server.close()
            raise
        with self._lock:
            self._idle.append(server)
        return checked(output, status, limits)

    def _take(self, simulator: Simulator) -> "_Server | None":
        if sys.platform != "linux" or simulator in self._unable:
            return None
        with self._lock:
            self._idle.sort(key=lambda server: server.simulator == simulator)
            server = self._idle.pop() if self._idle else None
        if server:
            if server.simulator == simulator and server.is_alive():
                return server
            server.close()
        with suppress(OSError):
            server = _Server(simulator)
            if server.wait_until_ready():
                return server
            server.close()
        self._unable.add(simulator)
        return None


class _Server:
    """One run at a time. The server and its run are a process group, and are killed together."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self._mark = uuid.uuid4().hex
        libraries = [simulator.toolchain.omnetpp / "lib" / "liboppcmdenv.so", simulator.library]
        setup = [libraries, simulator.ned_folders, ";".join(simulator.ned_exclusions), self._mark]
        program = Path(__file__).with_name("fork_server.py")
        python = [sys.executable, "-I", "-S", f"-Xutf8={sys.flags.utf8_mode}"]
        # The session and the pipe do what they do in `run_simulator`. An idle server ends with its input.
        self._process = subprocess.Popen(
            [*python, program, json.dumps(setup, default=str)],
            cwd=simulator.library.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _close, self._process, os.getpid())

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self) -> bool:
        return self._read()[1] is not None

    def run(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str], limits: Limits
    ) -> tuple[str, int]:
        """What the run printed, and its exit status."""
        assert self._process.stdin
        late = threading.Event()

        def expire() -> None:
            late.set()
            _kill(self._process)

        timer = threading.Timer(min(limits.seconds or 0, threading.TIMEOUT_MAX), expire)
        request = json.dumps([command, str(folder), dict(environment), limits.memory_bytes])
        with stoppable(lambda: _kill(self._process)):
            try:
                if limits.seconds is not None:
                    timer.start()
                with suppress(BrokenPipeError):  # The server's own status tells what happened.
                    self._process.stdin.write(f"{request}\n".encode())
                    self._process.stdin.flush()
                output, status = self._read()
            finally:
                timer.cancel()
                if timer.is_alive():
                    timer.join()
        if late.is_set():
            raise out_of_time(limits)
        return output, int(status) if status else self._process.wait()

    def _read(self) -> tuple[str, bytes | None]:
        """The output up to the mark, and what follows the mark; None if the server has ended."""
        assert self._process.stdout
        mark, lines, rest = self._mark.encode(), [b""], None
        for line in self._process.stdout:
            if line.startswith(mark):
                rest = line.removeprefix(mark).strip()
                lines[-1] = lines[-1].removesuffix(b"\n")  # The server starts a line for its mark.
                break
            lines.append(line)
        return b"".join(lines).decode(errors="replace"), rest


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:  # Once it has been waited for, its number may be another's.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _close(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:  # A fork of this process has a copy of the server's object.
        with suppress(BrokenPipeError), process:
            _kill(process)
