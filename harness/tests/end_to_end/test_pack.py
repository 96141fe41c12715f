"""Build here, run there."""

import json
import shutil

import pytest

LIBRARY = "int answer() { return 42; }"
MAIN = """#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
int answer();
int main() {
  std::printf("%s %d\\n", cudaGetErrorName(cudaSuccess), answer());
  return std::system("grep -q bundled/libcudart.so.12 /proc/$PPID/maps") != 0;
}"""


@pytest.fixture
def packed(gpu_user):
    """Leaves only the pack: no cases, no home."""
    gpu_user.case(
        "shared-runtime",
        "build.sources = [{ file = 'library.cpp', library = 'shared' }, 'main.cpp']\n"
        "build.link_flags = ['-cudart', 'shared']\nrun.gpu = true\n"
        "correct.output = 'cudaSuccess 42'\n"
        "variant = [{ name = 'same', role = 'control' }]",
        library_cpp=LIBRARY,
        main_cpp=MAIN,
    )
    gpu_user.host_case("not-here", "return 0;", "run.gpu = true\nskip = [{ reason = 'blocked' }]")
    no_card = {"CUDA_VISIBLE_DEVICES": ""}
    gpu_user.curepro("pack", "cases", "--arch", "sm_90", "-o", "gpu.pack", env=no_card)
    shutil.rmtree(gpu_user.folder / "cases")
    shutil.rmtree(gpu_user.home)
    return gpu_user


def test_a_pack_runs_by_itself_with_its_own_runtime(packed):
    assert "1 clean, 1 skipped" in packed.call("sh", "gpu.pack").stdout
    rows = [json.loads(line) for line in (packed.folder / "gpu.jsonl").read_text().splitlines()]
    (ran,) = (row for row in rows if row["verdict"] == "clean")
    assert (ran["gpu"], ran["arch"], ran["nvcc"]) == ("Stand-in 90", "sm_90", "12.1.105")
    assert (ran["basis"], ran["runs"]) == ("declared", 3)
    packed.assert_nothing_left()

    packed.call("./gpu.pack", "--resume")
    assert len((packed.folder / "gpu.jsonl").read_text().splitlines()) == 2
    assert packed.cell("--pack", "gpu.pack", "shared-runtime", "--repeat", "5")["runs"] == 5

    wrong = packed.call("sh", "gpu.pack", env={"STAND_IN_GPUS": "80"}, status=2).stderr
    assert "built for sm_90" in wrong and "--arch sm_80" in wrong

    whole = (packed.folder / "gpu.pack").read_bytes()
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    for damaged in (whole[:-1], whole[: len(whole) // 2], flipped):
        (packed.folder / "bad.pack").write_bytes(damaged)
        assert "damaged" in packed.call("sh", "bad.pack", status=2).stderr
        assert "damaged" in packed.curepro("run", "--pack", "bad.pack", status=2).stderr
    (packed.folder / "bad.pack").write_bytes(whole[:130])
    packed.call("sh", "bad.pack", status=2)
    (packed.folder / "bad.pack").write_bytes(whole.replace(b"-pack 1 ", b"-pack 2 ", 1))
    assert "format 2" in packed.curepro("run", "--pack", "bad.pack", status=2).stderr
    with open(packed.folder / "bad.pack", "wb") as huge:
        huge.truncate(3 << 30)
    assert "limit" in packed.curepro("run", "--pack", "bad.pack", status=2).stderr


def test_shards_are_disjoint_and_cover_the_matrix(user):
    user.add("12.1.105", "12.2.140")
    for name in "abc":
        user.host_case(name, "", "skip = [{ reason = 'only counted' }]")
    cells = [
        (row["case"], row["nvcc"])
        for part in range(1, 5)
        for row in user.json("run", "cases", "--shard", f"{part}/4", status=77)
    ]
    assert len(cells) == len(set(cells)) == 6
    assert "from 1" in user.curepro("run", "cases", "--shard", "0/4", status=2).stderr


def test_a_gate_sees_that_a_pack_is_lost(user):
    user.add("12.1.105")
    for name in "ab":
        user.rejected_case(name)
    for part in (1, 2):
        user.curepro("pack", "cases", "--arch", "sm_90", "--shard", f"{part}/2", "-o", "p.pack")
        user.curepro("run", "--pack", "p.pack", "-o", f"{part}.jsonl")
    user.curepro("report", "1.jsonl", "2.jsonl", "--gate")
    assert "only 1 of the 2" in user.curepro("report", "1.jsonl", "--gate", status=1).stderr
