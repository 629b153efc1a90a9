"""treefold.mpi, under a real mpirun."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import snippets

ROOT = Path(__file__).parents[2]

if not (shutil.which("mpirun") and importlib.util.find_spec("mpi4py")):
    assert not os.environ.get("TREEFOLD_REQUIRE_MPI"), "mpirun or mpi4py is missing"
    pytest.skip("there is no mpirun, or no mpi4py", allow_module_level=True)


def on_ranks(ranks, *arguments):
    # With -m mpi4py, an exception on one rank ends them all.
    command = [ROOT / "scripts/mpirun.sh", str(ranks), sys.executable, "-m", "mpi4py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_same_bits_on_any_number_of_ranks():
    digests = {on_ranks(ranks, Path(__file__).with_name("on_ranks.py")) for ranks in (1, 2, 3, 5, 8)}
    assert len(digests) == 1
    assert re.fullmatch(r"[0-9a-f]{64}\n", digests.pop())


def test_the_manual():
    code = [snippet.text for snippet in snippets("python") if "mpi4py" in snippet.text]
    assert code
    on_ranks(3, "-c", "\n".join(code))
