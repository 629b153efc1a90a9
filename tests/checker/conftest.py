"""Runs `treefold check` of the binary that TREEFOLD_BINARY names, or else of build/treefold."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("TREEFOLD_BINARY", ROOT / "build/treefold")).resolve()


@pytest.fixture(scope="session")
def run_check(binary):
    """`treefold check ARGUMENTS`, with no need of nvcc. Options go to subprocess.run."""

    def run(*arguments, **options):
        options = {"input": None if "stdin" in options else "", "timeout": 300, **options}
        words = [binary, "check", *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, errors="replace", check=False, **options)

    return run


@pytest.fixture(scope="session")
def nvcc():
    home = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    for candidate in (
        os.environ.get("CUDACXX", "nvcc"),
        "nvcc",
        f"{home}/bin/nvcc",
        "/usr/local/cuda/bin/nvcc",
    ):
        if path := shutil.which(candidate):
            return path
    pytest.skip("nvcc is not installed")


@pytest.fixture(scope="session")
def check(run_check, nvcc):
    """The same, for tests that compile CUDA."""
    return run_check
