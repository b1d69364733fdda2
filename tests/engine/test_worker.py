import queue
import threading

import pytest

from ridgelab.engine.worker import Worker


@pytest.fixture
def reports():
    return queue.Queue()


@pytest.fixture
def worker(reports):
    worker = Worker("test", reports.put)
    yield worker
    worker.close()


def test_the_newest_request_wins(worker, reports):
    started, release = threading.Event(), threading.Event()

    def slow(task):
        started.set()
        release.wait()
        yield "stale"

    worker.submit(slow)
    started.wait()
    worker.submit(lambda task: ["skipped"])
    newest = worker.submit(lambda task: ["progress", "done"])
    release.set()
    received = [reports.get(timeout=10) for _ in range(3)]
    assert [(r.number, r.result) for r in received[:2]] == [(newest, "progress"), (newest, "done")]
    assert received[2].last


def test_a_fault_is_reported_and_the_thread_lives_on(worker, reports):
    worker.submit(lambda task: [1 / 0])
    assert isinstance(reports.get(timeout=10).error, ZeroDivisionError)
    worker.submit(lambda task: [threading.current_thread().name])
    assert reports.get(timeout=10).result == "ridgelab-test"


def test_closing_cancels_endless_work(worker, reports):
    def endless(task):
        yield "started"
        task.rest(1000)
        yield "finished"

    worker.submit(endless)
    assert reports.get(timeout=10).result == "started"
    worker.close()
    assert reports.empty()
