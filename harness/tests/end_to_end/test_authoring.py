"""From a failing build to a case, and on to a bug report."""

import json
import shutil

import pytest
from support import DOWNLOADS, ROOT, replace_file, toolkit_root

pytestmark = pytest.mark.usefixtures("shared_builds")

CICC = "cicc-source-in-ptx"
CRASH = ["-G", "--source-in-ptx"]


@pytest.fixture
def author(user):
    """Has a project whose kernel crashes cicc on 12.1."""
    (user.folder / "include/math").mkdir(parents=True)
    (user.folder / "include/math/root.h").write_text("#define ROOT(x) sqrtf(x)\n")
    (user.folder / "include/unused.h").write_text("")
    (user.folder / "src").mkdir()
    (user.folder / "src/k.cu").write_text(
        "#include <math/root.h>\n__global__ void k(float* p) { p[0] = ROOT(p[1]); }\n"
    )
    return user.add("12.1.105", "12.2.140")


def exported_status(user, build):
    nvcc = {"NVCC": str(toolkit_root(build) / "bin/nvcc")}
    return user.call("sh", "out/reproduce.sh", env=nvcc, status=None).returncode


def test_try_takes_a_line_from_a_build_log_or_a_database(author):
    own_cuda = toolkit_root("13.2.51") / "targets"
    line = ["nvcc", "-Iinclude", *CRASH, "-MD", "-MF", "k.d", "-ptx", "src/k.cu", "-o", "k.ptx"]
    line += ["-isystem", str(next(own_cuda.iterdir()) / "include")]
    wanted = [("fails", ["cuda-12.1.105"]), ("correct", ["cuda-12.2.140"])]
    groups = author.json("try", "--", *line, status=1)
    assert [(group["outcome"], group["toolchains"]) for group in groups] == wanted
    assert groups[0]["text"] == "cicc dies of SIGSEGV"
    assert not list(author.folder.glob("k.*"))

    entry = {"directory": str(author.folder), "file": "src/k.cu", "arguments": line}
    (author.folder / "compile_commands.json").write_text(json.dumps([entry]))
    groups = author.json("try", "src/k.cu", "-p", ".", status=1)
    assert [(group["outcome"], group["toolchains"]) for group in groups] == wanted


def test_try_runs_a_program_only_when_asked(author):
    (author.folder / "main.cpp").write_text(
        '#include <cstdio>\nint main() { return puts("no 7"); }'
    )
    assert author.json("try", "main.cpp", "--cuda", "12.1")[0]["text"] == "builds"
    (group,) = author.json("try", "main.cpp", "--cuda", "12.1", "--run", status=1)
    assert group["text"] == "the program exits 5: no _"


def test_new_writes_a_case_that_passes_anywhere(author):
    command = ["new", "mine", "src/k.cu", "--", "-Iinclude", "-I/no/such", *CRASH, "-ptx"]
    assert "Drop `--source-in-ptx`" in author.curepro(*command).stdout
    case = author.folder / "mine"
    files = sorted(str(path.relative_to(case)) for path in case.rglob("*.*"))
    assert files == ["README.md", "case.toml", "include/math/root.h", "src/k.cu"]
    assert str(author.folder) not in (case / "case.toml").read_text()
    assert "exists already" in author.curepro(*command, status=2).stderr

    refused = author.curepro("new", "no", "src/k.cu", "--", "-Iinclude", "-ptx", status=2)
    assert "nothing fails" in refused.stderr
    assert not (author.folder / "no").exists()

    shutil.rmtree(author.folder / "include")
    assert author.verdicts(case) == {"12.1.105": "reproduced", "12.2.140": "clean"}
    assert "0 errors, 1 warning" in author.curepro("check", case).stdout


def test_new_never_takes_its_own_copying_for_the_failure(author):
    def write(name, text):
        (author.folder / name).parent.mkdir(exist_ok=True)
        (author.folder / name).write_text(text)

    write("common/stop.h", "#if __CUDACC_VER_MINOR__ == 1\n#error too old\n#endif\n")
    write("src/up.cpp", "#include <../common/stop.h>\n")
    author.curepro("new", "up", "--", f"cd {author.folder}/src && nvcc -I../include -c up.cpp 2>&1")
    assert "#error too old" in (author.folder / "up/case.toml").read_text()
    assert author.verdicts("./up") == {"12.1.105": "reproduced", "12.2.140": "clean"}

    write("src/.gen/k.h", "#error generated\n")
    write("src/hidden.cpp", '#include ".gen/k.h"\n')
    assert "do not build alike" in author.curepro("new", "h", "src/hidden.cpp", status=2).stderr

    write("src/main.cpp", "int absent(); int main() { return absent(); }")
    write("src/other.cpp", "")
    author.curepro("new", "link", "--", "nvcc", "src/main.cpp", "src/other.cpp", "-o", "app")
    assert 'step = "link"' in (author.folder / "link/case.toml").read_text()


def test_new_tries_a_given_macro_and_else_says_that_a_control_is_needed(user):
    (user.folder / "e.cpp").write_text("\n#ifndef CURE\n#error no (way)\n#endif\n")
    user.add("12.1.105")
    assert "-DCURE" in user.curepro("new", "a", "e.cpp", "-DCURE").stdout
    assert "still needs a workaround" in user.curepro("new", "b", "e.cpp").stdout
    assert r"output = 'error: #error no \(way\)'" in (user.folder / "b/case.toml").read_text()
    assert "trivial kernel is the control" in user.curepro("check", "b").stderr
    assert user.cell("b")["verdict"] == "reproduced"


def test_a_bare_kernel_is_compiled_with_nvrtc_and_becomes_a_case(user):
    replace_file(user.folder / "own/length.h", "#include <vector_types.h>\n")
    kernel = """\ufeff#include <length.h>
        struct Length { template <class T> __device__ Length(T) {} };
        #ifdef WORKAROUND
        using Width = Length;
        #else
        struct Width : Length { using Length::Length; };
        #endif
        template <class T, int N> __global__ void convert(T value) { Width{value}; }"""
    replace_file(user.folder / "k.cu", kernel)
    user.add("12.1.105").env.update(DOWNLOADS)
    (idle,) = user.json("try", "--nvrtc", "k.cu", "--", "-Iown", "-DWORKAROUND", status=77)
    assert "no kernel is compiled" in idle["text"]
    line = ["--nvrtc", "k.cu", "--instantiate", "convert<int, 2>", "--", "-I", "own"]
    said = user.curepro("new", "jit", *line).stdout
    assert "nvrtc-inherited-ctor-taken-for-host" in said and "-DWORKAROUND" in said
    (part,) = user.json("toolchains add", next(user.home.glob("libraries/*/lib/libnvrtc.so.12")))
    (alone,) = user.json("try", "--toolchain", part["name"], *line, status=1)
    assert alone["toolchains"] == ["nvrtc-12.1.105@cuda-12.1.105"] and "NVRTC" in alone["text"]
    shutil.rmtree(user.folder / "own")
    assert user.cell("./jit")["verdict"] == "reproduced"


def test_update_rewrites_ranges_and_keeps_the_rest(user):
    case = user.add("12.1.105", "12.2.140").copy_case(CICC, versions="12.2", measured=["12.0.76"])
    file = case / "case.toml"
    before = file.read_text().replace('"12.2"', '"12.2"   # a guess').replace("\n", "\r\n")
    file.write_bytes(before.encode())
    assert '+versions = "12.1"   # a guess' in user.curepro("update", case, "--dry-run").stdout
    assert file.read_bytes() == before.encode()

    user.curepro("update", case)
    after = before.replace('"12.2"', '"12.1"').replace(
        '"12.0.76"', '"12.0.76", "12.1.105", "12.2.140"'
    )
    assert file.read_bytes() == after.encode()
    assert all(row["cached"] and row["basis"] == "measured" for row in user.json("run", case))
    assert "nothing to change" in user.curepro("update", case).stdout

    (case / "kernel.cu").write_text("#ifdef __CUDACC_DEBUG__\noops\n#endif\n")
    file.write_bytes(after.replace('build.flags = ["-G"]', "build.flags = []").encode())
    broken = file.read_bytes()
    assert "not taken as measured" in user.curepro("update", case, status=1).stderr
    assert file.read_bytes() == broken


def test_the_exported_script_reproduces_with_nvcc_alone(user):
    user.add("12.1.105", "12.2.140").curepro("export", CICC, "-o", "out")

    def reproduce(build, *arguments, status, **more):
        nvcc = {"NVCC": str(toolkit_root(build) / "bin/nvcc"), "PATH": "/usr/bin:/bin"}
        return user.call("sh", "out/reproduce.sh", *arguments, env=nvcc | more, status=status)

    crashed = reproduce("12.1.105", status=None)
    assert crashed.returncode in (11, 139)
    reproduce("12.1.105", "without-source-in-ptx", status=0)
    reproduce("12.2.140", status=0)
    assert "COULD NOT TELL" in reproduce("12.1.105", status=77, CXX="g++-99").stderr
    report = (user.folder / "out/REPORT.md").read_text()
    assert "| 12.1.1 | 12.1.105 | cccl 2.0.1 | gcc-" in report
    assert "## Expected" in report and "cicc dies of SIGSEGV" in report
    assert "exists already" in user.curepro("export", CICC, "-o", "out", status=2).stderr


def test_wrongly_accepted_code_becomes_a_case_and_a_script(user):
    (user.folder / "a.cpp").write_text("#if __CUDACC_VER_MINOR__ != 1\n#error no good\n#endif\n")
    user.add("12.1.105", "12.2.140").curepro("new", "lenient", "a.cpp", "--good", "12.2")
    assert user.verdicts("./lenient") == {"12.1.105": "reproduced", "12.2.140": "clean"}
    user.curepro("export", "./lenient", "-o", "out")
    assert exported_status(user, "12.1.105") == 1 and exported_status(user, "12.2.140") == 0
    (user.folder / "out/a.cpp").write_text("#error something else\n")
    assert exported_status(user, "12.2.140") == 77


def test_the_exported_script_takes_no_warning_for_the_error(user):
    user.curepro("export", user.rejected_case("bug"), "-o", "out")
    assert exported_status(user, "12.1.105") == 1
    (user.folder / "out/main.cpp").write_text("#warning THE_BUG\n#error something else\n")
    assert exported_status(user, "12.1.105") == 77


def test_a_program_that_outlasts_the_timeout_hangs(user):
    (user.folder / "wait.cpp").write_text("#include <unistd.h>\nint main() { pause(); }\n")
    line = ["wait.cpp", "--run", "--timeout", "1s", "--", "-cudart", "none", "-nodlink"]
    (group,) = user.add("12.1.105").json("try", *line, status=1)
    assert group["text"] == "the program exceeds the time limit"


def test_reduce_leaves_a_program_with_a_memory_error_alone(user):
    source = (
        'extern "C" void* malloc(unsigned long);\nint spare;\nint main() {\n'
        "  int* cell = (int*)malloc(1);\n  *cell = 0;\n"
        "  return *cell + (__CUDACC_VER_MINOR__ == 1);\n}\n"
    )
    case = user.add("12.1.105", "12.2.140").case(
        "wrong",
        "build = { sources = ['main.cpp'], link_flags = '-cudart none -nodlink' }\n"
        "symptom = [{ versions = '12.1', step = 'run', exit = 1, output = '\\A\\z' }]",
        main_cpp=source,
    )
    assert "heap-buffer-overflow" in user.curepro("reduce", case, status=77).stdout
    assert not list(case.glob(".before-reduce-*"))


def test_the_shipped_cases_have_no_mistake(user):
    assert len(list((ROOT / "cases").iterdir())) >= 32
    assert "0 errors, 0 warnings" in user.curepro("check", "--strict").stdout
