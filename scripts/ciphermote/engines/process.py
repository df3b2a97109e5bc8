"""Runs a simulator as a child process, within limits."""

import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ciphermote.engines.base import Limits
from ciphermote.errors import UserError

# These win over the scenario: without them there would be nothing to read.
REQUIRED_OPTIONS = {
    "cmdenv-express-mode": "true",
    "cmdenv-autoflush": "true",
    "cmdenv-interactive": "false",
    "cmdenv-redirect-output": "false",
    "output-scalar-file-append": "false",
    "fname-append-host": "false",
    "**.monitor.*.scalar-recording": "true",
    "**.monitor.*.vector-recording": "true",
}

_stoppers: set[Callable[[], None]] = set()


def run_simulator(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], limits: Limits
) -> str:
    """What it printed. Raises UserError, with the simulator's own message, unless it succeeds."""
    if limits.memory_bytes:
        command = ["sh", "-c", 'ulimit -v "$0" && exec "$@"', str(limits.memory_bytes // 1024), *command]
    # In a session of its own, Ctrl-C does not reach it: OMNeT++ would stop early and still record results.
    # If we are killed outright, its next status line meets a closed pipe, which ends it.
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            with stoppable(process.kill):
                output = process.communicate(timeout=limits.seconds)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise out_of_time(limits) from None
        finally:
            process.kill()
    return checked(output, process.returncode, limits)


def checked(output: str, status: int, limits: Limits) -> str:
    """The output of a simulator that has succeeded."""
    if status:
        raise UserError(_explanation(output, status, limits))
    return output


def out_of_time(limits: Limits) -> UserError:
    return UserError(f"Stopped at the time limit of {limits.seconds:g} s for one run.")


@contextmanager
def stoppable(stop: Callable[[], None]) -> Iterator[None]:
    """Meanwhile, `stop_simulators` calls `stop`."""
    _stoppers.add(stop)
    try:
        yield
    finally:
        _stoppers.discard(stop)


def stop_simulators() -> None:
    for stop in list(_stoppers):
        stop()


def _explanation(output: str, status: int, limits: Limits) -> str:
    _, mark, message = output.partition("<!> Error")
    if mark:
        message = "Error" + message.split("\n\n")[0].rstrip().replace("std::runtime_error: ", "")
    else:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        message = "\n".join([f"The simulator ended abnormally ({cause}).", *output.strip().splitlines()[-5:]])
    signs = ("bad_alloc", "failed to map segment", "allocate memory", "out of memory")
    if limits.memory_bytes and (status < 0 or any(sign in output for sign in signs)):
        return f"{message}\nThe run had a memory limit of {limits.memory_bytes / 1e6:g} MB."
    return message
