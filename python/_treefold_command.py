"""Starts the treefold command. It lies outside the package, so as not to pay for importing NumPy."""

import importlib.util
import os
import signal
import sys
from pathlib import Path


def main() -> None:
    package = importlib.util.find_spec("treefold")
    if package is None or package.origin is None:
        sys.exit("treefold: the package is not installed")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(package.origin).with_name("treefold"), ["treefold", *sys.argv[1:]])
