"""The command on a machine whose OpenCL is missing, broken or limited."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import BINARY, available_devices, device_table, npy

RUSTICL = Path("/etc/OpenCL/vendors/rusticl.icd")


def run(environment, *arguments, values=(1, 2, 3, 4)):
    result = subprocess.run(
        [BINARY, *arguments],
        input=npy(np.float32(values)),
        env=os.environ | environment,
        capture_output=True,
        check=False,
    )
    return result.returncode, (result.stdout + result.stderr).decode()


@pytest.fixture(autouse=True)
def _has_opencl():
    if "opencl:0" not in available_devices():
        assert not os.environ.get("TREEFOLD_REQUIRE_OPENCL")
        pytest.skip(f"no OpenCL: {device_table()}")


@pytest.mark.parametrize("missing", ["loader", "platform"])
def test_everything_else_runs_without_it(tmp_path, missing):
    if missing == "loader":
        for name in ("libOpenCL.so.1", "libOpenCL.so"):
            (tmp_path / name).touch()
        environment = {"LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '.')}"}
    else:
        environment = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    reason = f"no OpenCL {missing}"
    assert run(environment, "reduce", "-") == (0, "10\n")
    assert re.search(f"opencl +absent +{reason}", run(environment, "devices")[1])
    for arguments, expected in [(("compare", "-"), 0), (("reduce", "-", "--device", "opencl"), 2)]:
        status, text = run(environment, *arguments)
        assert status == expected
        assert reason in text


def test_a_device_with_no_float64_refuses_a_mean_unless_told():
    environment = {"OCL_ICD_VENDORS": str(RUSTICL), "RUSTICL_ENABLE": "llvmpipe"}
    environment["ASAN_OPTIONS"] = "detect_leaks=0"  # Mesa leaks
    if not re.search("opencl:0 +available.*no float64", run(environment, "devices")[1]):
        pytest.skip("there is no such device; ./test.sh --full installs Mesa's")
    mean = ("reduce", "-", "--op", "mean", "--device", "opencl")
    status, text = run(environment, *mean)
    assert status == 2
    assert "cannot give the bits of mean in float32" in text
    assert run(environment, *mean, "--accept-different-bits") == (0, "2.5\n")
    status, text = run(environment, "compare", "-", "--op", "mean")
    assert status == 0
    assert "cannot give the bits of mean" in text
