"""Figures and printed output as symptoms, on real toolkits."""

import re

import pytest
from support import QUICK, toolkit_root

pytestmark = pytest.mark.usefixtures("shared_builds")

OLD, NEW = "12.1.105", "12.2.140"
# The index is not known when it compiles, so the table has to be on the stack.
GROWS = """
__global__ void lookup(int* values) {
  int table[__CUDACC_VER_MINOR__ == 1 ? 16 : 256];
  for (int i = 0; i < values[0]; ++i) table[values[i]] = i;
  values[0] = table[values[1]];
}
__global__ void steady(int* values) {
  __shared__ int shared[64];
  shared[threadIdx.x] = 1;
  values[0] = shared[values[1]];
}
"""


def kernels(row):
    return {kernel["name"]: kernel for kernel in row["kernels"]}


def test_the_figures_are_those_that_ptxas_reports(user):
    (user.add(OLD, NEW).folder / "k.cu").write_text(GROWS)
    old, new = user.json("try", "k.cu", "--resources", "--", "-arch=sm_80", "-cubin")
    assert [kernels(row)["lookup(int*)"]["stack"] for row in (old, new)] == [64, 1024]
    assert kernels(new)["steady(int*)"]["shared"] == 256
    nvcc = toolkit_root(NEW) / "bin/nvcc"
    bare = user.call(nvcc, "-arch=sm_80", "-cubin", "-Xptxas=-v", "k.cu").stderr
    assert sorted(map(int, re.findall(r"Used (\d+) registers", bare))) == sorted(
        kernel["registers"] for kernel in new["kernels"]
    )
    assert new["output_size"] == (user.folder / "k.cubin").stat().st_size
    assert all(kernel["code_size"] % 16 == 0 < kernel["code_size"] for kernel in new["kernels"])
    table = user.curepro("try", "k.cu", "--resources", "--", "-arch=sm_80", "-cubin").stdout
    assert re.search(r"stack +64 +1024↑", table) and table.index("lookup") < table.index("steady")


def test_under_rdc_the_stack_of_a_callee_in_another_file_counts(user):
    user.add(NEW)
    (user.folder / "a.cu").write_text(GROWS.replace("__global__", "__device__", 1))
    (user.folder / "b.cu").write_text(
        "__device__ void lookup(int*);\n__global__ void outer(int* v) { lookup(v); }\n"
    )
    flags = ["--resources", "--", QUICK, "-arch=sm_80", "-rdc=true", "-c"]
    (row,) = user.json("try", "a.cu", "b.cu", *flags)
    outer = kernels(row)["outer(int*)"]
    assert outer["stack"] >= 1024 and not outer["provisional"]
    (alone,) = user.json("try", "b.cu", *flags)
    assert kernels(alone)["outer(int*)"]["provisional"]


def test_a_figure_is_a_symptom_for_every_command(user):
    (user.add(OLD, NEW).folder / "k.cu").write_text(GROWS)
    user.curepro("new", "grown", "k.cu", "--metric", "stack", "--", "-cubin")
    case = user.folder / "grown"
    assert "kernel = '\\blookup\\b'\nabove = 544\n" in (case / "case.toml").read_text()
    assert user.verdicts(case) == {OLD: "clean", NEW: "reproduced"}
    assert "nothing to change" in user.curepro("update", case).stdout

    user.curepro("export", case, "-o", "out")
    for build, status in [(OLD, 0), (NEW, 1)]:
        nvcc = {"NVCC": str(toolkit_root(build) / "bin/nvcc")}
        user.call("sh", "out/reproduce.sh", env=nvcc, status=status)

    (case / "k.cu").write_text(GROWS.replace("lookup", "renamed"))
    assert set(user.verdicts(case, status=1).values()) == {"different"}


def test_a_project_upgrade_lists_the_kernel_that_it_hurts(user):
    user.add(OLD, NEW).database(user.folder / "p", ("k.cu", "nvcc -arch=sm_80", GROWS))
    upgrade = ["12.1", "12.2", "--project", "p", "--resources"]
    totals, hurt = user.json("upgrade", *upgrade, "--markdown", "report.md")
    assert totals["totals"]["stack"] == {"from": 64, "to": 1024} and totals["kernels"] == 2
    assert (hurt["kernel"], hurt["effect"]) == ("lookup(int*)", "hurt")
    assert "### Hurt, the worst first" in (user.folder / "report.md").read_text()
    assert "stack 64 -> 1024" in user.curepro("upgrade", *upgrade).stdout


def test_a_changed_output_is_shown_and_becomes_the_symptom(user):
    (user.add(OLD, NEW).folder / "main.cpp").write_text(
        "#include <stdio.h>\n#include <unistd.h>\nint main() {\n"
        '  printf("took %d ms\\nsum 0.%d\\n", getpid(), __CUDACC_VER_MINOR__);\n}\n'
    )
    shown = user.curepro("try", "main.cpp", "--run").stdout
    assert "- sum 0.1" in shown and "+ sum 0.2" in shown and "from run to run" in shown
    assert [row["output_varies"] for row in user.json("try", "main.cpp", "--run")] == [True] * 2
    user.curepro("new", "drift", "main.cpp", "--run", "--good", "12.2")
    assert user.verdicts(user.folder / "drift") == {OLD: "reproduced", NEW: "clean"}
