"""Real Kokkos, built from the copy in a source package."""

from pathlib import Path

import pytest
from support import DOWNLOADS, User, replace_file, source_package

PROGRAM = """#include <Kokkos_Core.hpp>
#include <cstdio>
int main() {
  Kokkos::ScopeGuard kokkos;
  int sum = 0;
  Kokkos::parallel_reduce(10, KOKKOS_LAMBDA(int i, int& part) { part += i; }, sum);
  std::printf("%s %d %d\\n", Kokkos::DefaultExecutionSpace::name(), KOKKOS_VERSION, sum);
}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = source_package(User(tmp_path_factory.mktemp("kokkos")), "pycompadre==1.7.6") / "kokkos"
    # curepro asks for a release build, and optimising Kokkos would only take time.
    project = folder / "CMakeLists.txt"
    unoptimised = 'set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG CACHE STRING "" FORCE)\n'
    project.write_text(unoptimised + project.read_text())
    return folder


def kokkos_case(user, backend, more="", suffix="cu"):
    toml = f"build.sources = ['main.{suffix}']\nneeds.kokkos.backend = '{backend}'\n{more}"
    return user.case(backend, toml, **{f"main_{suffix}": PROGRAM})


def printed(record):
    return record["observations"][0]["runs"][0]["output"].splitlines()[-1]


def test_a_symptom_can_be_of_some_versions_of_kokkos(user):
    if not Path("/usr/include/trilinos/Kokkos_Core.hpp").exists():
        pytest.skip("it takes Debian's Kokkos, which only root can install")
    user.add("12.4.131")
    for versions, verdict in [("<=3.4.1", "reproduced"), (">=3.5", "regressed")]:
        case = user.rejected_case("old", toml="needs.kokkos.backend = 'serial'")
        toml = (case / "case.toml").read_text()
        when = f"when.kokkos = '{versions}', step ="
        (case / "case.toml").write_text(toml.replace("step =", when))
        assert user.cell(case, status=None)["verdict"] == verdict
    with (case / "case.toml").open("a") as file:
        file.write("measured_kokkos = ['4.5.1']\n")
    assert [user.cell(case)[key] for key in ("basis", "surprise")] == ["unmeasured", True]


def test_the_kokkos_version_is_an_axis(user, source):
    if not Path("/usr/include/trilinos/Kokkos_Core.hpp").exists():
        pytest.skip("the other version is Debian's, which only root can install")
    case = kokkos_case(user.add("12.4.131"), "serial", suffix="cpp")
    records = user.json("run", case, "--kokkos", f"3.4.01,{source},9.9")
    by_version = {row["kokkos"]: row for row in records}
    assert printed(by_version["3.4.1"]) == "Serial 30401 45"
    assert printed(by_version["4.5.1"]) == "Serial 40501 45"
    assert by_version["9.9.0"]["reason_code"] == "kokkos_unavailable"
    matrix = user.curepro("report", "--cases", case).stdout
    assert "serial (Kokkos 3.4.1)" in matrix and "serial (Kokkos 4.5.1)" in matrix
    assert "none of them" in user.curepro("run", case, "--kokkos", "newest", status=2).stderr


def test_the_openmp_back_end(user, source):
    record = user.cell(
        kokkos_case(user.add("12.4.131"), "openmp", suffix="cpp"), "--kokkos", source
    )
    assert printed(record) == "OpenMP 40501 45"


def test_the_cuda_back_end_builds_a_program_or_says_why_not(user, source):
    case = kokkos_case(user.add("12.4.131", "13.2.51"), "cuda", "run.gpu = true")
    records = user.json("run", case, "--kokkos", source, status=77)
    old, new = sorted(records, key=lambda row: row["nvcc"])
    assert (old["reason_code"], old["libraries"]["kokkos"]) == ("no_gpu", "4.5.1")
    assert [step["exit"] for step in old["observations"][0]["build"]] == [0, 0]
    assert "too old for CUDA 13" in new["reason"]

    blackwell = ["--kokkos", source, "--cuda", "12.8", "--arch", "sm_120"]
    assert "does not know sm_120" in user.add("12.8.93").cell(case, *blackwell, status=77)["reason"]


@pytest.mark.parametrize("through", ["wrapper", "launcher"])
def test_kokkos_4_5_does_not_move_to_cuda_13(user, source, through):
    """Of its 24 files: one that builds, one of ten with the graph call, and one with no -arch."""
    user.add("12.9.86", "13.2.51")
    compiler = source / "bin/nvcc_wrapper" if through == "wrapper" else "g++"
    home = user.curepro(
        "toolchains", "home", "12.9", "--with", "driver", env=DOWNLOADS
    ).stdout.strip()
    options = f"-DCMAKE_CXX_COMPILER={compiler} -DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_AMPERE80=ON"
    options += " -DCMAKE_BUILD_TYPE=None"  # optimising would only take time
    user.call(
        *f"cmake -S {source} -B out -DCMAKE_EXPORT_COMPILE_COMMANDS=ON {options}".split(),
        env={"CUDA_ROOT": home, "CUDAToolkit_ROOT": home, "PATH": f"{home}/bin:{user.env['PATH']}"},
    )
    if through == "launcher":
        # The real file is slow to compile, and its one call shows as well which nvcc gets it.
        call = (
            "void link(cudaGraph_t graph) { cudaGraphAddDependencies(graph, nullptr, nullptr, 1); }"
        )
        small = replace_file(user.folder / "Kokkos_Cuda_Instance.cpp", call)
        database = user.folder / "out/compile_commands.json"
        real = source / "core/src/Cuda" / small.name
        database.write_text(database.read_text().replace(str(real), str(small)))
    only = ["--only", "Kokkos_Abort|Kokkos_Cuda_Instance|Kokkos_SIMD_dummy", "--per-file"]
    rows = user.json("upgrade", "12.9", "13.2", "--project", "out", *only, status=1)
    assert {row["from"] for row in rows} == {"builds"}
    errors = {Path(row["file"]).stem: " ".join(row["errors"]) for row in rows}
    assert errors["Kokkos_Abort"] == "" and "cudaGraphEdgeData" in errors["Kokkos_Cuda_Instance"]
    assert ("sm_70" in errors.get("Kokkos_SIMD_dummy", "")) == (through == "wrapper")
