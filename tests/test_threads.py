"""The workers: as many as the cores and the memory budget allow, with results in order."""

import threading
from unittest import mock

import pytest

from regcli.threads import in_order, worker_count


def cores(count):
    return mock.patch("os.sched_getaffinity", lambda _: range(count), create=True)


@pytest.mark.parametrize(
    ("count", "megabytes", "workers"), [(1, 1, 1), (12, 32, 12), (64, 32, 16), (8, 900, 1)]
)
def test_workers_follow_the_cores_up_to_the_budget(count, megabytes, workers):
    with cores(count):
        assert worker_count(megabytes << 20) == workers


def test_eight_cores_all_work_at_once():
    together = threading.Barrier(8, timeout=30)

    def work(item):
        together.wait()
        return -item

    with cores(8):
        assert list(in_order(work, range(32))) == [-item for item in range(32)]


@pytest.mark.parametrize("count", [1, 4])
def test_a_failure_to_read_comes_after_the_earlier_results(count):
    def items():
        yield from range(5)
        raise OSError

    results = []
    with cores(count), pytest.raises(OSError):
        results.extend(in_order(str, items()))
    assert results == list("01234")
