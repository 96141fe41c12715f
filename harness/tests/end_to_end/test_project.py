"""What an upgrade changes for a user's own build."""

import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from support import CUREPRO, QUICK, ROOT, replace_file, script, toolkit_root

pytestmark = pytest.mark.usefixtures("shared_builds")

CICC = "cicc-source-in-ptx"
ENDS = ["12.4", "13.2"]
CLOCK = "int khz(const cudaDeviceProp& p) { return p.clockRate; }\n"
ONLY_OLD = "#if __CUDACC_VER_MAJOR__ > 12\n#error too new\n#endif\n"


def per_file(user, *arguments, status=1, **options):
    rows = user.json(
        "upgrade", *ENDS, "--project", ".", "--per-file", *arguments, status=status, **options
    )
    return {Path(row["file"]).name: row for row in rows}


def states(rows):
    return {name: (row["from"], row["to"]) for name, row in rows.items()}


def tree(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_project_file_that_was_not_compiled_does_not_pass(user):
    database = user.add("12.0.76", "12.1.105").database(
        user.folder,
        ("fine.cpp", "env A=1 ccache /opt/nvcc-12.1", ""),
        ("early.cpp", "nvcc", '#include "generated.h"\n'),
        ("absent.cpp", "nvcc", None),
        ("other.cu", "hipcc", ""),
    )
    command = ["12.0", "12.1", "--project", database]
    groups = {Path(row["files"][0]).name: row for row in user.json("upgrade", *command, status=1)}
    assert {name: row["change"] for name, row in groups.items()} == dict.fromkeys(
        ["early.cpp", "absent.cpp", "other.cu"], "unknown"
    )
    assert "generated.h" in groups["early.cpp"]["symptom"]

    (user.folder / "absent.cpp").touch()
    user.curepro("upgrade", *command, "--accept", "early.cpp", status=1)
    user.curepro("upgrade", *command, "--accept", "early.cpp,other.cu")
    assert "source files" in user.curepro("upgrade", *command, "--accept", CICC, status=2).stderr


def test_a_project_gets_exactly_its_failing_file_and_the_case(user):
    user.add("12.0.76", "12.1.105")
    project = user.folder / "my project"
    (project / "include").mkdir(parents=True)
    (project / "include/scale.h").write_text("constexpr int scale = 2;\n")
    (project / "healthy.cu").write_text(
        '#include "scale.h"\n__global__ void twice(int* v) { *v *= scale; }\n'
    )
    (project / "host.cpp").write_text("int host;\n")
    planted = "ctad-constexpr-ctor-lambda"
    (project / "planted.cu").write_text((ROOT / "cases" / planted / "repro.cu").read_text())
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(mine CXX CUDA)\n"
        "set(CMAKE_CUDA_STANDARD 17)\n"
        "add_library(mine healthy.cu planted.cu host.cpp)\n"
        "target_include_directories(mine PRIVATE include)\n"
    )
    nvcc = {"CUDACXX": user.json("toolchains list")[0]["root"] + "/bin/nvcc"}
    user.call("cmake", "-S", project, "-B", "out", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", env=nvcc)
    before = sorted(user.folder.glob("out/**/*")) + sorted(project.rglob("*"))

    (group,) = user.json("upgrade", "12.0", "12.1", "--project", "out", status=1)
    assert (group["change"], group["files"]) == ("comes", [str(project / "planted.cu")])
    assert group["cases"] == [planted]
    assert sorted(user.folder.glob("out/**/*")) + sorted(project.rglob("*")) == before

    report = user.call(CUREPRO, *shlex.split(group["bisect"])[1:]).stdout
    assert "First bad: CUDA 12.1.1" in report
    assert user.json("upgrade", "12.1", "12.0", "--project", "out")[0]["change"] == "goes"


def test_every_entry_that_uses_cuda_is_judged_with_all_its_errors(user):
    project = user.add("12.4.131", "13.2.51").folder / "src"
    replace_file(project / "device.h", "#include <cuda_runtime.h>\n")
    other_cuda = toolkit_root("12.4.131") / "targets/x86_64-linux/include"
    declared = "template <class T> __global__ void k(T);\nvoid f() { k<<<1, 1>>>(1); }"
    two_archs = "-gencode arch=compute_60,code=sm_60 -gencode arch=compute_80,code=sm_80"
    user.database(
        project,
        ("host.cpp", f"ccache g++ -I{other_cuda} -MD -MF host.d", f'#include "device.h"\n{CLOCK}'),
        ("plain.c", "gcc -save-temps", "int plain;"),
        ("unused.cpp", "g++", "#if 0\n#include <cuda.h>\n#endif"),
        ("two.cu", f"nvcc --keep {two_archs}", CLOCK + "void f() { cudaThreadSynchronize(); }"),
        ("warns.cu", "nvcc -arch=sm_80", declared),
        ("typo.cpp", "nvcc", "int x = y;"),
        ("solver.f90", "gfortran", ""),
    )
    replace_file(project / "kernels/custom.cu", "")
    before = tree(project)
    reports = ["--junit", user.folder / "j.xml", "--markdown", user.folder / "out/m.md"]
    rows = per_file(user, *reports, cwd=project)
    assert states(rows) == {
        "host.cpp": ("builds", "fails"),
        "two.cu": ("builds", "fails"),
        "warns.cu": ("builds", "builds"),
        "typo.cpp": ("fails", "unjudged"),
        "custom.cu": ("unjudged", "unjudged"),
    }
    for error, part in zip(
        rows["two.cu"]["errors"], ["sm_60", "clockRate", "cudaThreadSync"], strict=True
    ):
        assert part in error
    assert "#20280-D" in rows["warns.cu"]["new_warnings"][0]
    assert [row["cases"] for row in rows.values()] == [
        ["device-prop-fields-removed"],
        ["old-architectures-removed", "device-prop-fields-removed", "thread-synchronize-removed"],
        ["kernel-template-cross-tu-link"],
        [],
        [],
    ]
    assert tree(project) == before

    suite = ET.parse(user.folder / "j.xml").getroot()
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["5", "2", "2"]
    assert "Launch the kernel from the file" in (user.folder / "out/m.md").read_text()
    text = user.curepro("upgrade", *ENDS, "--project", project, status=1).stdout
    assert "7 entries, of which 4 use CUDA\n3 of 5 files judged, 2 left out" in text

    assert list(per_file(user, "--only", "warns", cwd=project, status=0)) == ["warns.cu"]
    user.curepro("upgrade", *ENDS, "--project", project, "--only", "nothing", status=2)
    shards = [per_file(user, "--shard", f"{i}/2", cwd=project, status=None) for i in (1, 2)]
    assert {**shards[0], **shards[1]} == rows and not shards[0].keys() & shards[1].keys()
    per_file(user, "--accept", "host.cpp,two.cu,typo.cpp", cwd=project)
    per_file(user, "--accept", "host.cpp,two.cu,typo.cpp,kernels", cwd=project, status=0)


@pytest.mark.usefixtures("own_builds")
def test_no_flag_writes_beside_the_sources(user):
    project = user.add("12.4.131", "13.2.51").folder / "src"
    beside_output = "--coverage -gsplit-dwarf -g -fstack-usage -save-temps=cwd"
    user.database(
        project,
        ("a.cpp", f"g++ {beside_output} -da -Wp,-MD,a.d -Wa,-al=a.lst", "#include <cuda.h>"),
        ("b.cpp", f"clang++-14 {beside_output} -ftime-trace -MJ b.json", "#include <cuda.h>"),
        ("c.cpp", f"nvcc -objtemp -Xcompiler '{beside_output} -MMD -MF c.d'", ""),
        ("plain.cpp", f"g++ {beside_output} -da", ""),
    )
    before = tree(project)
    passed = {"NVCC_APPEND_FLAGS": "-time t.csv"}
    flags = ["--flags=--keep", "--pass-env", *passed]
    assert len(per_file(user, *flags, cwd=project, env=passed, status=0)) == 3
    assert tree(project) == before


@pytest.mark.usefixtures("own_builds")
def test_a_repeated_run_compiles_only_what_changed(user):
    log = user.add("12.4.131", "13.2.51").folder / "log"
    counts = f'case "$*" in *-c\\ *) echo "$*" >> {log};; esac; exec g++ "$@"'
    compiler = script(user.folder / "bin/c++", counts)
    project = user.folder / "src"
    replace_file(project / "own.h", "")
    user.database(
        project,
        ("a.cpp", compiler, '#include <cuda.h>\n#include "own.h"'),
        ("b.cpp", compiler, f"#include <cuda_runtime.h>\n{CLOCK}"),
    )
    first = per_file(user, cwd=project)
    assert per_file(user, cwd=project) == first and len(log.read_text().splitlines()) == 4
    replace_file(project / "own.h", "static_assert(CUDA_VERSION < 13000);")
    assert per_file(user, cwd=project)["a.cpp"]["to"] == "fails"
    assert len(log.read_text().splitlines()) == 6


def test_a_precompiled_header_does_not_bring_the_old_toolkit_along(user):
    project = user.add("12.4.131", "13.2.51").folder / "src"
    header = replace_file(project / "pch.h", "#include <cuda_runtime.h>\n")
    include = f"-I{toolkit_root('12.4.131')}/targets/x86_64-linux/include"
    user.call("g++", include, "-x", "c++-header", header)
    user.database(project, ("a.cpp", f"g++ {include} -include pch.h", CLOCK))
    assert states(per_file(user, cwd=project)) == {"a.cpp": ("builds", "fails")}


def test_wrappers_are_seen_through_and_one_that_keeps_its_nvcc_is_unjudged(user):
    user.add("12.4.131", "13.2.51")
    mpi = script(user.folder / "bin/mpicxx", 'echo "${OMPI_CXX:-g++} -DMPI -L/x -lmpi"')
    fixed = f'test $1 = --host-only && echo g++ || {toolkit_root("12.4.131")}/bin/nvcc "$@"'
    stubborn = script(user.folder / "bin/nvcc_wrapper", fixed)
    user.database(
        user.folder,
        ("mpi.cpp", f"OMPI_CXX=nvcc {mpi}", f"#ifdef MPI\n{ONLY_OLD}#endif"),
        ("fixed.cpp", stubborn, ONLY_OLD),
        ("own.cpp", "nvcc -ccbin clang++-14", "#ifndef __clang__\n#error\n#endif"),
        ("gone.cpp", "nvcc -ccbin /no/such/g++", ""),
    )
    rows = per_file(user)
    assert states(rows) == {
        "mpi.cpp": ("builds", "fails"),
        "fixed.cpp": ("builds", "unjudged"),
        "own.cpp": ("builds", "builds"),
        "gone.cpp": ("builds", "builds"),
    }
    assert "whatever PATH and CUDA_ROOT say" in rows["fixed.cpp"]["reason"]
    assert "/no/such/g++" in rows["gone.cpp"]["notes"][0] and not rows["own.cpp"]["notes"]


def test_a_whole_build_shows_what_only_the_link_does(user):
    user.add("12.4.131", "13.2.51")
    kernel = "template <class T> __global__ void k(T)"
    replace_file(user.folder / "k.cu", f"{kernel} {{}}\ntemplate __global__ void k(int);")
    replace_file(user.folder / "main.cu", f"{kernel};\nint main() {{ k<<<1, 1>>>(1); }}")
    build = f'nvcc {QUICK} -arch=sm_80 k.cu main.cu -o "$CUREPRO_SCRATCH/app"'
    (group,) = user.json("upgrade", *ENDS, "--", "sh", "-c", build, status=1)
    assert (group["change"], group["cases"]) == ("comes", ["kernel-template-cross-tu-link"])
    assert "undefined reference to `void k<int>(int)'" in group["symptom"]


def test_a_command_that_has_nothing_to_do_the_second_time_is_not_green(user):
    user.add("12.4.131", "13.2.51")
    replace_file(user.folder / "a.cpp", "#include <cuda.h>")
    stale = ["--", "sh", "-c", "test -e a.o || nvcc -c a.cpp"]
    assert "never uses" in user.curepro("upgrade", *ENDS, *stale, status=1).stdout
    user.curepro("upgrade", *ENDS, "--", "nvcc", "-c", "a.cpp")


def test_a_file_is_unjudged_once_the_compiler_that_a_toolkit_was_added_with_is_gone(user):
    site = script(user.folder / "g++-site", 'exec g++ "$@"')
    user.add("12.2.140").curepro("toolchains", "add", toolkit_root("12.1.105"), "--host", site)
    user.database(user.folder / "p", ("k.cpp", "nvcc", "int one = 1;\n"))
    user.curepro("upgrade", "12.1", "12.2", "--project", "p")
    site.unlink()
    assert "g++-site" in user.curepro("upgrade", "12.1", "12.2", "--project", "p", status=1).stdout


def test_a_new_warning_does_not_get_the_case_of_a_crash_beside_it(user):
    warns = "#if __CUDACC_VER_MINOR__ == 1\n#warning only here\n#endif\n"
    source = warns + (ROOT / "cases" / CICC / "kernel.cu").read_text()
    user.add("12.0.76", "12.1.105")
    user.database(user.folder / "p", ("k.cu", "nvcc -G --source-in-ptx", source))
    report = user.curepro("upgrade", "12.0", "12.1", "--project", "p", status=1).stdout
    failure, warning = report.split("New warning")
    assert CICC in failure and CICC not in warning
