"""`treefold check --opencl`. `// FAULT` marks the line to be named, and `// OTHER` that of a note."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not installed")


def kernel(body):
    return f"""typedef struct {{ int items[6]; }} Row;
kernel void run(global int* in, global int* out) {{
  local int tile[32];
  const int i = get_local_id(0), id = get_global_id(0);
  {body}
}}
"""


TREE_SUM = kernel("""tile[i] = in[id];
  for (int reach = 16; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < reach) tile[i] += tile[i + reach];
  }
  if (i == 0) out[get_group_id(0)] = tile[0];""")

FAULTY = {
    "missing barrier": ("race", "tile[i] = in[id];  // FAULT\n out[id] = tile[i / 2];  // OTHER"),
    "two groups": ("race", "if (i == 0) out[0] = id;  // FAULT // OTHER"),
    "wrong fence": (
        "race",
        "in[id] = 0;  // FAULT\n barrier(CLK_LOCAL_MEM_FENCE);\n out[id] = in[id ^ 1];  // OTHER",
    ),
    "past the end": ("out-of-bounds", "out[id + 1] = in[id];  // FAULT"),
    "past a local array": ("out-of-bounds", "((volatile local int*)tile)[i + 1] = 0;  // FAULT"),
    "misaligned": ("out-of-bounds", "out[id] = *(global int*)((global char*)in + 1);  // FAULT"),
    "barrier in a branch": ("divergent-barrier", "if (i < 16)\n barrier(CLK_LOCAL_MEM_FENCE);  // FAULT"),
    "two barriers": (
        "divergent-barrier",
        "if (i < 16) {\n out[id] = 1; barrier(CLK_LOCAL_MEM_FENCE);  // OTHER\n"
        "} else {\n barrier(CLK_GLOBAL_MEM_FENCE); in[id] = 1;  // FAULT\n}",
    ),
    "unwritten result": (
        "uninitialized-read",
        "if (i < 16) tile[i] = in[id];\n out[id] = tile[i];  // FAULT",
    ),
    "unwritten condition": (
        "uninitialized-read",
        "if (i < 16) tile[i] = in[id];\n if (tile[i] == 3)  // FAULT\n out[id] = 1;",
    ),
}

CLEAN = {
    "atomics": "atomic_add(in, 1);",
    "unused padding": "((volatile local int*)tile)[i] = out[id];",
    "equal writes": "out[0] = 1;",
    "asynchronous copy": """event_t copy = async_work_group_copy(tile, in, 32, 0);
  wait_group_events(1, &copy);
  out[id] = tile[31 - i];""",
    "structure": "if (id < 8) ((global Row*)out)[id] = ((global Row*)in)[7 - id];",
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    program = tmp_path_factory.mktemp("opencl") / "host"
    source = Path(__file__).with_name("opencl") / "host.c"
    subprocess.run([os.environ.get("CC", "cc"), source, "-o", program, "-lOpenCL"], check=True)
    return program


@pytest.fixture
def report(run_check, host, tmp_path):
    def run(source, *inputs, items=64, group_size=32):
        words = [host, source, items, group_size, *(inputs or ["write"])]
        result = run_check("--opencl", "--json", "--", *words, cwd=tmp_path)
        document = json.loads(result.stdout)
        assert document["exit_status"] == result.returncode
        return document

    return run


def line_of(mark, source):
    return next((number for number, line in enumerate(source.splitlines(), 1) if mark in line), None)


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_named(report, tmp_path, name):
    kind, source = FAULTY[name][0], kernel(FAULTY[name][1])
    (tmp_path / "a_decoy.cl").write_text(TREE_SUM)
    (tmp_path / "faulty kernel.cl").write_text(source)
    document = report(source)
    assert document["status"] == "findings"
    [finding] = document["findings"]
    assert (finding["kind"], finding["file"], finding["kernel"]) == (kind, "faulty kernel.cl", "run")
    assert "of group (" in finding["message"]
    lines = {place["line"] for place in [finding, *finding["notes"]]}
    assert lines == {line_of("FAULT", source), line_of("OTHER", source)} - {None}


@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_kernel_is_clean(report, name):
    assert report(kernel(CLEAN[name]))["status"] == "clean"


def test_every_way_to_fill_a_buffer_counts(report):
    document = report(TREE_SUM, "write", "halves", "fill", "map", "copy", "wrap")
    assert document["findings"] == []
    assert (document["status"], document["runs"][0]["launches"]) == ("clean", 6)


@pytest.mark.parametrize("how", ["never", "short"])
def test_an_unwritten_input_is_named_though_another_context_follows(report, how):
    [finding] = report(TREE_SUM, how, "write")["findings"]
    assert finding["notes"][0]["source"] == "tile[i] = in[id];"
    assert (finding["kind"], finding["file"]) == ("uninitialized-read", "<source of run>")
    assert finding["source"] == "if (i == 0) out[get_group_id(0)] = tile[0];"


def test_a_task_is_one_launch(report):
    assert report(kernel("out[0] = in[0];"), items=1)["runs"][0]["launches"] == 1


def test_many_repeats_do_not_hide_a_later_fault(report):
    body = "for (int k = 0; k < 40; ++k) ((volatile global int*)out)[64 + k] = 0;"
    body += "\n if (id == 63) out[0] = in[64];"
    findings = report(kernel(body))["findings"]
    assert findings[0]["count"] == 64 * 40
    assert any("invalid read" in finding["message"] for finding in findings)


def test_a_line_directive_names_the_file(report, tmp_path):
    (tmp_path / "part.cl").write_text("// first\nout[id + 1] = in[id];\n")
    [finding] = report(kernel('\n#line 2 "part.cl"\nout[id + 1] = in[id];'))["findings"]
    assert (finding["file"], finding["line"], finding["source"]) == ("part.cl", 2, "out[id + 1] = in[id];")


@pytest.mark.parametrize(
    ("body", "group_size", "reason"),
    [
        ("out[id] = __builtin_bitreverse32(in[id]);", 32, "Oclgrind cannot run a kernel: Undefined external"),
        ("out[id] = in[id];", 48, "clEnqueueNDRangeKernel failed with CL_INVALID_WORK_GROUP_SIZE"),
    ],
)
def test_what_did_not_run_is_not_checked(report, body, group_size, reason):
    document = report(kernel(body), group_size=group_size)
    assert document["exit_status"] == 3
    assert reason in document["not_fully_checked"][0]["message"]


def test_a_kernel_that_does_not_compile_is_a_failure(report):
    assert report(kernel("nonsense"))["exit_status"] == 2


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (["true"], 3, "not fully checked: the program launched no kernel"),
        (["false"], 2, "error: the program exited with status 1"),
        (["./absent"], 2, "error: cannot run './absent': No such file"),
    ],
)
def test_a_program_without_kernels_is_not_clean(run_check, command, status, message):
    result = run_check("--opencl", "--", *command)
    assert result.returncode == status
    assert message in result.stdout


def test_the_report_follows_the_output(run_check, host):
    result = run_check("--opencl", "--", host, TREE_SUM, 64, 32, "write")
    assert result.stdout == "got 528\ntreefold check: no findings; ran 1 launch\n"


@pytest.mark.parametrize("runner", [[], ["--", "oclgrind-kernel"]])
def test_a_simulation_file_runs_from_another_folder(run_check, tmp_path, runner):
    source = kernel(FAULTY["past the end"][1])
    (tmp_path / "case").mkdir()
    (tmp_path / "case/k.cl").write_text(source)
    (tmp_path / "case/k.sim").write_text("k.cl\nrun\n4 1 1\n4 1 1\n" + "<size=16 fill=1 int>\n" * 2)
    result = run_check("--opencl", *runner, "case/k.sim", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stdout.startswith(
        f"case/k.cl:{line_of('FAULT', source)}: error: out-of-bounds: invalid write"
    )
