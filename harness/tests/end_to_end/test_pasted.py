"""Lines as people paste them, through `try` and through the case that `new` writes."""

import pytest
from support import QUICK, replace_file, toolkit_root

pytestmark = pytest.mark.usefixtures("shared_builds")

KERNEL = "__global__ void {}(int* out) {{ *out = 1; }}\n"


def write(user, lines, **sources):
    for name, text in {**sources, "lines_txt": lines}.items():
        replace_file(user.folder / ".".join(name.rsplit("_", 1)), text)


def new_case(user, *arguments):
    user.curepro("new", "made", *arguments)
    return (user.folder / "made/case.toml").read_text()


def test_a_shared_library_is_linked_and_never_run(user):
    lines = f"""nvcc {QUICK} -arch=sm_80 -Xcompiler -fPIC -Xcompiler -flto -c a.cu -o a.o
        nvcc {QUICK} -arch=sm_80 -Xcompiler -fPIC -Xcompiler -flto -c b.cu -o b.o
        nvcc -arch=sm_80 -shared -Xcompiler -flto a.o b.o -o libops.so"""
    write(user.add("12.4.131"), lines, a_cu=KERNEL.format("a"), b_cu=KERNEL.format("b"))
    assert "fatbinData" in new_case(user, "--lines", "lines.txt")
    record = user.cell("made")
    assert record["verdict"] == "reproduced"
    assert [trial["variant"] for trial in record["observations"]][1:] == ["without-Xcompiler-flto"]
    assert "cannot be run" in user.curepro("try", "--run", "--lines", "lines.txt", status=2).stderr

    old = user.case("old", "build = { sources = 'a.cpp', flags = '-shared' }", a_cpp="")
    record = user.cell(old)
    assert (record["verdict"], record["observations"][0]["runs"]) == ("clean", [])


def test_a_static_library_is_device_linked_and_the_host_compiler_links_the_program(user):
    lines = f"""[1/5] nvcc {QUICK} -arch=sm_80 -dc twice.cu -o obj/twice.cu.o
        [2/5] : && ar qc libtwice.a obj/twice.cu.o && ranlib libtwice.a && :
        [3/5] nvcc {QUICK} -arch=sm_80 -DCODE=3 -dc main.cu -o obj/main.cu.o
        [4/5] nvcc -arch=sm_80 -shared -dlink obj/main.cu.o -L. -ltwice -o dlink.o
        [5/5] g++ obj/main.cu.o dlink.o libtwice.a -lcudadevrt -lcudart_static -o app"""
    main = "__device__ int f();\n__global__ void k(int* p) { *p = f(); }\n"
    main += "int main() { return CODE; }"
    write(user.add("12.4.131"), lines, twice_cu="__device__ int f() { return 2; }", main_cu=main)
    (row,) = user.json("try", "--run", "--lines", "lines.txt", status=1)
    assert (row["step"]["step"], row["step"]["exit"]) == ("run", 3)


def test_two_builds_that_differ_are_a_symptom(user):
    compile_it = f"nvcc {QUICK} -arch=sm_80 -c a.cu -o a.o"
    lines = f"{compile_it}\r\nmv a.o first.o\r\n{compile_it}\r\ncmp first.o a.o\r\n"
    write(user.add("12.4.131"), "\ufeff" + lines, a_cu=KERNEL.format("a"))
    toml = new_case(user, "--lines", "lines.txt")
    assert "differs = true" in toml and "--objdir-as-tempdir" in toml
    user.curepro("export", "made", "-o", "out")
    nvcc = {"NVCC": str(toolkit_root("12.4.131") / "bin/nvcc")}
    assert "differ" in user.call("sh", "out/reproduce.sh", env=nvcc, status=1).stderr
    user.call("sh", "out/reproduce.sh", "with-objdir-as-tempdir", env=nvcc)


@pytest.mark.parametrize("flags", ["-E", "-fatbin", "-ltoir -dlto", "--optix-ir", "-lib"])
def test_each_kind_of_output_builds(user, flags):
    write(user.add("13.2.51"), "", a_cu=KERNEL.format("a"))
    (row,) = user.json("try", "--", f"nvcc -arch=sm_80 {flags} a.cu")
    assert row["outcome"] == "correct"


def test_a_ptxas_line_keeps_its_flags_and_a_warning_can_be_the_symptom(user):
    ptx = ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
    write(user.add("12.4.131"), "ptxas --gpu-name sm_80 -maxrregcount 2 k.ptx", k_ptx=ptx)
    (row,) = user.json("try", "--lines", "lines.txt")
    assert "lower bound of" in row["warnings"][0]
    assert "--warning" in user.curepro("new", "made", "--lines", "lines.txt", status=2).stderr
    assert "maxrregcount" in new_case(user, "--warning", "lower bound", "--lines", "lines.txt")
    assert user.cell("made")["verdict"] == "reproduced"


def test_the_lines_host_compiler_is_used_and_the_case_asks_for_it(user):
    write(user.add("12.4.131"), "", a_cpp="#ifdef __clang__\n#error of clang\n#endif")
    line = "nvcc -ccbin /elsewhere/clang++-14 -c a.cpp"
    assert 'host = "clang"' in new_case(user, "--", line)
    user.curepro("try", "--host", "g++", "--", line)
    missing = user.curepro("try", "--", "nvcc -ccbin icpx -c a.cpp", status=2)
    assert "--host names another" in missing.stderr


def test_the_excerpt_is_the_first_error_and_a_known_case_is_named(user):
    errors = "".join(f"int a{i} = missing{i};\n" for i in range(9))
    write(user.add("12.1.105", "12.2.140"), "", a_cpp=errors)
    shown = user.curepro("try", "a.cpp", status=1).stdout
    assert "| " in shown and "missing0" in shown.split("| ")[1] and "missing8" not in shown
    assert "fits:" not in shown
    source = user.copy_case("cicc-source-in-ptx") / "kernel.cu"
    shown = user.curepro("try", source, "--", "-G", "--source-in-ptx", "-ptx", status=1).stdout
    assert "fits: cicc-source-in-ptx" in shown and "fix: Drop" in shown
