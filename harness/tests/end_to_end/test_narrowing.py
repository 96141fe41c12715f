"""From a failing build to a tool, a file and a few lines, on real toolkits."""

import shlex

import pytest
from support import ROOT, replace_file

pytestmark = pytest.mark.usefixtures("shared_builds")

ASSERTS_VERSION = "static_assert(__CUDACC_VER_MINOR__ != 1);\n"


def culprit(user, command, *options):
    (row,) = user.json("bisect", "--installed", "--culprit", *options, "--", "sh", "-c", command)
    return row, sorted(path.rsplit("/", 1)[1] for path in row["files"])


def test_a_planted_bug_leads_to_its_tool_its_file_and_a_small_case(user):
    user.add("12.0.76", "12.1.105")
    # Host sources keep this quick, and nvcc still compiles each of them. So does stopping at PTX.
    for number in range(3):
        replace_file(user.folder / f"src/part{number}.cpp", f"int part{number}() {{ return 1; }}\n")
    padding = "".join(
        f"__device__ float step{n}(float x) {{ return {f'step{n - 1}(x)' if n else 'x'} + {n}; }}\n"
        for n in range(2)
    )
    replace_file(user.folder / "include/steps.cuh", f"#pragma once\n{padding}")
    planted = (ROOT / "cases/cicc-source-in-ptx/kernel.cu").read_text()
    replace_file(user.folder / "src/part7b.cu", f'#include "steps.cuh"\n{planted}')
    (user.folder / "Makefile").write_text(
        "all: $(patsubst src/%,$(CUREPRO_SCRATCH)/%.o,$(wildcard src/*))\n"
        "$(CUREPRO_SCRATCH)/%.o: src/%\n"
        "\tnvcc -Iinclude -DUNUSED=1 -G --source-in-ptx $(if $(filter %.cu,$<),-ptx,-c) $< -o $@\n"
    )
    row, files = culprit(user, "make -j2", "--blame", "--repeat", "1")
    assert (files, row["blame"]) == (["part7b.cu"], ["cicc"])

    user.curepro(*shlex.split(row["new_command"])[1:])
    case = user.folder / "part7b-case"
    said = user.curepro("reduce", case).stdout
    assert "-DUNUSED=1" in said and "UNUSED" not in (case / "case.toml").read_text()
    reduced = (case / "src/part7b.cu").read_text()
    assert "sqrtf" in reduced and len(reduced) < 100
    assert not (case / "include").exists()
    assert padding in next(case.glob(".before-reduce-*/include/steps.cuh")).read_text()
    assert user.verdicts(case) == {"12.0.76": "clean", "12.1.105": "reproduced"}
    user.assert_nothing_left()


@pytest.mark.parametrize("every", [1, 2], ids=["always", "now and then"])
def test_two_files_that_fail_only_together_are_both_named(user, every):
    user.add("12.0.76", "12.1.105")
    for name in "abd":
        value = "__CUDACC_VER_MINOR__" if name in "bd" else "0"
        (user.folder / f"{name}.cpp").write_text(f"int {name}() {{ return {value}; }}\n")
    (user.folder / "main.cpp").write_text(
        "int a(), b(), d();\nint main() { return a() + b() * d(); }\n"
    )
    # The count is of the runs that could fail, so that no order of probes hides the failure.
    command = (
        'nvcc *.cpp -cudart none -nodlink -o "$CUREPRO_SCRATCH/test" || exit 125\n'
        '"$CUREPRO_SCRATCH/test" && exit 0\n'
        f"echo >> count; test $(($(wc -l < count) % {every})) != {1 % every}"
    )
    row, files = culprit(user, command, "--repeat", every)
    assert files == ["b.cpp", "d.cpp"], row
    assert "--run" in row["new_command"]


def test_a_source_that_is_compiled_twice_gets_the_flags_that_fail(user):
    user.add("12.0.76", "12.1.105")
    (user.folder / "a.cpp").write_text(f"#ifdef FAILS\n{ASSERTS_VERSION}#endif\n")
    command = "NVCC_APPEND_FLAGS=-DFAILS nvcc -c a.cpp; s=$?; nvcc -DBUILDS -c a.cpp; exit $s"
    row, _ = culprit(user, command, "--repeat", "1")
    assert row["new_command"] == "curepro new a-case a.cpp -- -DFAILS -c"


def test_a_command_that_never_calls_nvcc_names_no_file(user):
    user.add("12.0.76", "12.1.105")
    (user.folder / "a.cpp").write_text("#include <cuda.h>\nstatic_assert(CUDA_VERSION < 12010);\n")
    row, files = culprit(user, "g++ -fsyntax-only a.cpp", "--repeat", "1")
    assert files == [] and "compiles no source" in row["files_notes"][0]


def test_a_reused_object_gets_no_file_accused_and_a_generated_one_no_command(user):
    user.add("12.0.76", "12.1.105")
    (user.folder / "table.in").write_text("int main() { return __CUDACC_VER_MINOR__; }\n")
    (user.folder / "check.cpp").write_text('#include "table.h"\nstatic_assert(ENTRY == 0);\n')
    command = """set -e; cd "$CUREPRO_SCRATCH"; cp "$OLDPWD/table.in" table.cpp
        nvcc -MD -c table.cpp; test -s table.d; gcc table.o -o table
        ./table || entry=$?; echo "#define ENTRY ${entry:-0}" >table.h
        nvcc -I. -c "$OLDPWD/check.cpp" """
    row, _ = culprit(user, command, "--repeat", "1")
    assert (row["files"], row["new_command"]) == (["$CUREPRO_SCRATCH/table.cpp"], "")
    assert "the build generates" in row["files_notes"][0]


def test_blame_finds_a_change_in_the_crt_headers(user):
    user.add("12.9.86", "13.0.88")
    # glibc 2.41 declares sinpi, and the older headers declare it in another way.
    replace_file(
        user.folder / "libc/math.h",
        '#include_next <math.h>\nextern "C" double sinpi(double) noexcept(true);\n',
    )
    replace_file(
        user.folder / "libc/features.h",
        "#include_next <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 41\n"
        "#define __GLIBC_USE_ISOC23 1\n",
    )
    (user.folder / "wave.cu").write_text("#include <math.h>\n")
    command = ["nvcc", "-isystem", "libc", "-ptx", "wave.cu", "-o", "wave.ptx"]
    (row,) = user.json("bisect", "--installed", "--blame", "--repeat", "1", "--", *command)
    assert (row["becomes"], row["blame"]) == ("correct", ["crt"])


def test_reduce_keeps_what_a_workaround_needs_and_drops_unchecked_measurements(user):
    case = user.add("12.1.105", "12.2.140").case(
        "padded",
        "measured = ['12.1.105', '12.2.140', '12.4.131']\n"
        "build = { sources = ['main.cpp'], flags = '-std=c++17 -DSPARE', emit = 'object' }\n"
        "symptom = [{ versions = '12.1', step = 'compile', output = 'static assertion failed' }]\n"
        "variant = [{ name = 'w', role = 'workaround', build.extra_flags = ['-DMENDED'] }]",
        main_cpp=f"int spare() {{ return 1; }}\n#ifndef MENDED\n{ASSERTS_VERSION}#endif\n",
    )
    result = user.curepro("reduce", case)
    assert "No longer measured, until `curepro update`: 12.4.131" in result.stdout
    reduced = (case / "main.cpp").read_text()
    assert "MENDED" in reduced and "spare" not in reduced
    assert user.verdicts(case) == {"12.1.105": "reproduced", "12.2.140": "clean"}
    assert "Nothing can be taken out" in user.curepro("reduce", case).stdout


def test_a_mix_may_read_the_headers_of_both_its_toolkits(user):
    """libcu++ of 12.6 includes by "../", and so g++ names the real files behind the links."""
    source = "#include <cuda/std/utility>\n#include <cuda/std/version>\n"
    source += "#if _LIBCUDACXX_CUDA_API_VERSION < 2004000\n#define MENDED\n#endif"
    case = user.add("12.4.131", "12.6.85").rejected_case("cccl", source)
    report = user.curepro("bisect", case, "--installed", "--blame").stdout
    assert "| cuda-12.4.131 | cccl of cuda-12.6.85 | bug |" in report


def test_reduce_keeps_a_wrong_result_and_the_check_for_it(user):
    spare = "".join(f"int spare{n}(int x) {{ return x * {n}; }}\n" for n in range(3))
    case = user.add("12.1.105", "12.2.140").case(
        "wrong",
        "build = { sources = ['main.cpp'], link_flags = '-cudart none -nodlink' }\n"
        "symptom = [{ versions = '12.1', step = 'run', signal = 'SIGILL' }]",
        main_cpp=f"{spare}int main() {{\n  spare1(1);\n"
        "  if (__CUDACC_VER_MINOR__ == 1) __builtin_trap();\n}\n",
    )
    user.curepro("reduce", case)
    reduced = (case / "main.cpp").read_text()
    assert "__CUDACC_VER_MINOR__" in reduced and "spare" not in reduced
    assert user.verdicts(case) == {"12.1.105": "reproduced", "12.2.140": "clean"}
