"""The command as a process: pipes, progress and Ctrl+C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import wave

pty = pytest.importorskip("pty", reason="needs a terminal and signals")
FIT = [sys.executable, Path(__file__).parents[2] / "main.py", "fit"]


def test_a_reader_that_leaves_early_causes_no_traceback(write_csv):
    path = write_csv(**wave(20_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*FIT, path, "--features=x", "--predict", path], **pipes) as process:
        assert process.stdout.readline() == b"y from x\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_long_run_shows_progress_on_a_terminal_and_stops_cleanly(write_csv):
    endless = ["--features=x", "--method=plain", "--alpha=1e-12", "--steps=1000000000"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*FIT, write_csv(**wave(20)), *endless],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        shown = b""
        while b"Descending 0%" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    assert os.read(screen, 10_000).endswith(b" \rridgelab: Stopped.\r\n")
    os.close(screen)
    os.close(terminal)
