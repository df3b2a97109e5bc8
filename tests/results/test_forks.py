"""Work that is spread over forked processes."""

import os
import select
import subprocess
import sys

import pytest

from ciphermote.results.forks import forked_map

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.mark.parametrize("workers", [1, 2])
def test_items_need_no_pickling_and_keep_their_order(workers):
    items = [lambda number=number: (number, os.getpid()) for number in range(9)]
    numbers, processes = zip(*forked_map(lambda item: item(), items, workers), strict=True)
    assert numbers == tuple(range(9))
    assert (os.getpid() in processes) == (workers == 1)


def test_a_workers_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(forked_map(lambda number: 1 / number, [1, 0], 2))


def test_workers_end_with_a_parent_that_is_killed():
    script = """
import os, time
from ciphermote.results.forks import forked_map
list(forked_map(lambda _: (os.write(1, b"x"), time.sleep(100), os._exit(0)), range(2), 2))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"xx"
        process.kill()
        assert select.select([process.stdout], [], [], 60)[0], "a worker still holds the pipe"
