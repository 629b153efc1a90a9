"""The progress bar. A pipe that stops halfway makes a run as long as a test needs."""

import contextlib
import os
import re
import select
import signal
import subprocess
import termios
import time

import numpy as np
import pytest
from command import command_line, npy

DATA = npy(np.ones(1 << 13))  # half of it fits any pipe
FIRST_HALF, SECOND_HALF = DATA[: len(DATA) // 2], DATA[len(DATA) // 2 :]
HALFWAY = rb"\r (4\d|50)%"
# Past the wait before a bar first shows.
LONG_ENOUGH = 0.8


class Session:
    """A run that has had half of its input, with a terminal for its output."""

    def __init__(self, *arguments, columns=80, **streams):
        self.terminal, far_end = os.openpty()
        termios.tcsetwinsize(far_end, (24, columns))
        streams = {"stdout": far_end, "stderr": far_end, **streams}
        words = command_line(*arguments, "--memory", "8K")
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, bufsize=0, **streams)
        os.close(far_end)
        self.shown = b""
        self.process.stdin.write(FIRST_HALF)

    def read(self):
        assert select.select([self.terminal], [], [], 60)[0]
        self.shown += os.read(self.terminal, 1 << 16)

    def wait_for(self, pattern):
        while not re.search(pattern, self.shown):
            self.read()

    def finish(self, rest=SECOND_HALF):
        """The status, and the lines that a screen would be left with."""
        self.process.stdin.write(rest)
        self.process.stdin.close()
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while True:
                self.read()
        os.close(self.terminal)
        lines = []
        for line in self.shown.decode().split("\n"):
            left = ""
            for stroke in line.split("\r"):
                left = stroke + left[len(stroke) :]
            lines.append(left.rstrip())
        return self.process.wait(60), lines


@pytest.mark.parametrize("columns", [20, 40, 200])
def test_the_bar_fits_and_gives_way_to_the_result(columns):
    session = Session("reduce", "-", columns=columns)
    session.wait_for(HALFWAY + (rb" \[#+ +\] +\d+ MB/s +\d+:\d\d left" if columns > 80 else b""))
    assert session.finish() == (0, ["8192", ""])
    assert max(map(len, session.shown.split(b"\r"))) < columns


def test_the_bar_gives_way_to_an_error(tmp_path):
    session = Session("scan", "-", "-o", tmp_path / "out.npy")
    session.wait_for(HALFWAY)
    status, (message, last) = session.finish(rest=b"")
    assert (status, last) == (2, "")
    assert message.startswith("treefold: standard input: the file is truncated")


def test_a_signal_clears_the_bar():
    session = Session("reduce", "-")
    session.wait_for(HALFWAY)
    session.process.send_signal(signal.SIGTERM)
    session.process.wait(60)
    assert session.finish(rest=b"") == (-signal.SIGTERM, [""])


def test_no_bar_comes_between_printed_results():
    session = Session("scan", "-")
    session.wait_for(rb"\n3000\r")
    time.sleep(LONG_ENOUGH)
    session.process.terminate()
    session.process.wait(60)
    session.finish(rest=b"")
    assert b"%" not in session.shown


def test_no_bar_goes_to_a_pipe():
    session = Session("reduce", "-", stderr=subprocess.PIPE)
    time.sleep(LONG_ENOUGH)
    assert session.finish() == (0, ["8192", ""])
    with session.process.stderr as errors:
        assert errors.read() == b""
