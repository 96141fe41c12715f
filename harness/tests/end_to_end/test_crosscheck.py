"""`crosscheck PATH...` with real compilers. crosscheck_test.cpp has a GPU that computes."""

import json
import re
import subprocess
import zipfile

from support import toolkit_root

BUILD = ["--build-only", "--arch", "sm_90"]

# Each is short enough for one slice, and has no undefined behaviour.
EXPRESSIONS = {
    "chain": "std::max(std::max(int(0u - a), int(b)), int(c))",
    "narrow": "short(a) * (signed char)b + (unsigned char)(c >> 9)",
    "wide": "(1ull * a * b + c) >> 29",
    "signs": "(int(a) >> (b & 31)) < int(c) ? int(a) / 7 : int(b) % 1000",
    "branches": "b == 0 ? a : (a > c ? a / b : c % b + (a ^ 5))",
    "both": "(a & 1) != 0 && (b < c || a == 3) ? a << 4 | a >> 28 : ~b",
    "floats": "int(std::fma(float(short(a)), 0.37f, float(b & 255)) / float((c & 15) + 1))",
    "doubles": "(long long)std::floor(std::sqrt(double(a)) - std::fabs(double(int(b))))",
}
KERNEL = "__global__ void k(int* p, int n) { p[threadIdx.x] = max(-p[0], n) * 3; }\n"


def nvcc(user, *arguments, build="13.0.88"):
    user.call(toolkit_root(build) / "bin/nvcc", "-w", *arguments)


def said(user, *arguments, status=77):
    return " ".join(user.curepro("crosscheck", *arguments, status=status).stderr.split())


def sliced(user, *arguments):
    """The setup that the negation and the maximum of KERNEL were built with."""
    ran = user.curepro("crosscheck", *BUILD, "--list-slices", *arguments, status=77)
    assert "neg.s32" in ran.stdout and "max.s32" in ran.stdout, ran.stderr
    text = " ".join(ran.stderr.split())
    assert text.count("Could not tell") == 1 and "its slices were not run" in text, text
    return re.search(r"cuda-[\d.]+ for [^:]+", text)[0]


def test_slices_of_real_ptx_compute_what_the_host_build_does(user):
    head = "#include <algorithm>\n#include <cmath>\n#include <cstdio>\n#include <string>\n"
    values = "unsigned a, unsigned b, unsigned c"
    kernels = [
        f'extern "C" __global__ void {name}({values}, unsigned* out) {{ *out = {code}; }}\n'
        for name, code in EXPRESSIONS.items()
    ]
    (user.folder / "all.cu").write_text(head + "".join(kernels))
    nvcc(user, "-arch=sm_90", "--expt-relaxed-constexpr", "-ptx", "all.cu")
    cases = "".join(
        f'if (name == std::string("{name}")) printf("%u\\n", unsigned({code}));\n'
        for name, code in EXPRESSIONS.items()
    )
    read = 'char name[99]; for (unsigned a, b, c; scanf("%s %u %u %u", name, &a, &b, &c) == 4;)'
    (user.folder / "host.cpp").write_text(f"{head}int main() {{ {read} {{ {cases} }} }}")
    user.call("g++", "-fsanitize=undefined", "-fno-sanitize-recover", "host.cpp", "-o", "host")

    user.add("13.0.88")
    slices = user.json("crosscheck", *BUILD, "--list-slices", "all.ptx", status=77)
    for name in EXPRESSIONS:
        whole = max(
            (one for one in slices if one["function"] == name),
            key=lambda one: (len(one["rounds"]), len(one["code"])),
        )
        rounds = whole["rounds"]
        assert len(rounds) > 100 and "" not in rounds[0]["inputs"], whole["code"]
        lines = [
            " ".join([name, *(str(one["inputs"].get(f"{name}_param_{i}", 0)) for i in range(3))])
            for one in rounds
        ]
        host = subprocess.check_output([user.folder / "host"], input="\n".join(lines), text=True)
        assert [one["want"] for one in rounds] == list(map(int, host.split())), whole["code"]


def test_each_kind_of_input_gives_its_own_ptxas_and_flags(user):
    user.add("12.6.85", "13.0.88")
    (user.folder / "k.cu").write_text(KERNEL)
    nvcc(user, "-arch=sm_90", "-Xptxas=-O1,-v", "-fatbin", "k.cu")
    with zipfile.ZipFile(user.folder / "k.whl", "w") as wheel:
        wheel.write(user.folder / "k.fatbin", "k/k.fatbin")
    assert sliced(user, "k.whl") == "cuda-13.0.88 for sm_90 with -O1"
    assert sliced(user, "k.whl", "--cuda", "12.6") == "cuda-12.6.85 for sm_90 with -O1"

    tree = user.folder / "tree"
    tree.mkdir()
    program = toolkit_root("12.6.85") / "bin/nvcc"
    command = f"{program} -arch=sm_90a -maxrregcount 40 -MD -MF k.d -dc ../k.cu -o k.o"
    entry = {"directory": str(tree), "file": "../k.cu", "command": command}
    (tree / "compile_commands.json").write_text(json.dumps([entry]))
    assert sliced(user, tree) == "cuda-12.6.85 for sm_90a with -maxrregcount=40"
    for flags, told in (("-arch=native", "for sm_90: "), ("-arch=compute_90", "the driver would")):
        entry["command"] = f"{program} {flags} -c ../k.cu"
        (tree / "compile_commands.json").write_text(json.dumps([entry]))
        assert told in said(user, *BUILD, tree)
    assert [path.name for path in tree.iterdir()] == ["compile_commands.json"]

    # As in a JIT compiler's cache, where only the cubin tells the ptxas.
    cache = user.folder / "jit"
    cache.mkdir()
    nvcc(user, "-arch=sm_90", "-ptx", "k.cu", build="12.6.85")
    ptx = (user.folder / "k.ptx").read_text()
    (cache / "k.ptx").write_text("\ufeff" + ptx[ptx.index(".version") :].replace("\n", "\r\n"))
    assert "does not say which ptxas" in said(user, *BUILD, cache)
    ptxas = toolkit_root("13.0.88") / "bin/ptxas"
    user.call(ptxas, "-arch=sm_90", "-O2", "k.ptx", "-o", cache / "k.cubin")
    assert sliced(user, cache) == "cuda-13.0.88 for sm_90 with -O2"

    # This cubin tells only its series, and the same machine code settles which build it is.
    for level, is_settled in (("-O3", True), ("-O0", False)):
        ptxas = toolkit_root("12.6.85") / "bin/ptxas"
        user.call(ptxas, "-arch=sm_90", level, "k.ptx", "-o", cache / "k.cubin")
        assert ("several builds" not in said(user, *BUILD, cache)) == is_settled
    (user.folder / "a.ptx").write_text(ptx.replace(".target sm_90", ".target sm_90a"))
    assert sliced(user, "a.ptx") == "cuda-12.6.85 for sm_90a"

    codes = ["-gencode=arch=compute_80,code=compute_80", "-gencode=arch=compute_90,code=sm_90"]
    nvcc(user, *codes, "-fatbin", "k.cu")
    assert "is not made from the PTX that it has" in said(user, *BUILD, "k.fatbin")
    assert "machine code with no PTX" in said(user, *BUILD, cache / "k.cubin")
    for damaged, told in (
        (ptx[:-20], "cut short"),
        (ptx[: ptx.index(".visible")], "it has no function"),
        (ptx.replace("max.s32", "mox.s32"), "the ptxas of cuda-12.6.85 does not take it"),
    ):
        (user.folder / "damaged.ptx").write_text(damaged)
        assert told in said(user, *BUILD, "damaged.ptx")
    (user.folder / "other.ptx").write_text(ptx.replace("V12.6.85", "V12.6.20"))
    assert "toolchains install 12.6.20" in said(user, *BUILD, "other.ptx")


def test_without_a_gpu_that_computes_nothing_is_judged(gpu_user):
    (gpu_user.folder / "k.cu").write_text(KERNEL)
    nvcc(gpu_user, "-arch=sm_90", "-ptx", "k.cu", build="12.1.105")
    none = gpu_user.curepro("crosscheck", "k.ptx", env={"CUDA_VISIBLE_DEVICES": ""}, status=77)
    assert "--pack" in none.stderr
    assert "missing.ptx" in said(gpu_user, "missing.ptx", status=2)
    assert "Nothing is judged yet" in said(
        gpu_user, "k.ptx", "--arch", "sm_90", "--pack", "k.pack", status=0
    )
    elsewhere = {"CUREPRO_HOME": str(gpu_user.folder / "empty")}
    ran = gpu_user.call("sh", "k.pack", "--sarif", "k.sarif", env=elsewhere, status=77)
    assert "k.ptx: the GPU gives a wrong result even for" in " ".join(ran.stderr.split())
    assert "only stores a 1" in (gpu_user.folder / "k.sarif").read_text()
