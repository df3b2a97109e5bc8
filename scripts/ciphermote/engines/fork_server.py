"""A program that loads the simulator once, and forks a process for each run.

It needs only the standard library, and runs under `python -I -S`. Its argument is JSON: the libraries, the
NED folders, the excluded packages, and a mark. Each line of its input is a run, as JSON. It prints the mark
on a line when it is ready, and after each run's output the mark with that run's exit status.

opp_run's `main` only calls `evMain`, which skips the libraries and NED files that are loaded already.
"""

import ctypes
import json
import os
import resource
import signal
import sys
from typing import Any, NoReturn

_PR_SET_PDEATHSIG = 1
# omnetpp::cSimulation::loadNedSourceFolder(const char *, const char *)
_LOAD_NED_FOLDER = "_ZN7omnetpp11cSimulation19loadNedSourceFolderEPKcS2_"


def main() -> None:
    libraries, ned_folders, exclusions, mark = json.loads(sys.argv[1])
    for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):  # Python has changed these.
        signal.signal(number, signal.SIG_DFL)
    own_bytes = _address_space()
    for library in libraries:
        ctypes.CDLL(library, os.RTLD_NOW | os.RTLD_GLOBAL)
    program = ctypes.CDLL(None)
    start = program.evMain
    for folder in ned_folders:
        program[_LOAD_NED_FOLDER](os.fsencode(folder), exclusions.encode())
    print(f"\n{mark}", flush=True)
    for line in sys.stdin:
        if not (child := os.fork()):
            _run(program, start, own_bytes, *json.loads(line))
        print(f"\n{mark}{os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}", flush=True)


def _address_space() -> int:
    with open("/proc/self/statm") as file:  # noqa: PTH123 (pathlib is slow to import)
        return int(file.read().split()[0]) * resource.getpagesize()


def _run(
    program: ctypes.CDLL,
    start: Any,
    own_bytes: int,
    command: list[str],
    folder: str,
    environment: dict[str, str],
    memory_bytes: int | None,
) -> NoReturn:
    status = 1
    try:
        program.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        arguments = (ctypes.c_char_p * (len(command) + 1))(*map(os.fsencode, command))
        if memory_bytes:  # The interpreter does not count against the run.
            resource.setrlimit(resource.RLIMIT_AS, (memory_bytes + own_bytes,) * 2)
        status = start(len(command), arguments)
        program.fflush(None)
    except Exception as error:
        print(repr(error), flush=True)
    finally:
        os._exit(status)


if __name__ == "__main__":
    main()
