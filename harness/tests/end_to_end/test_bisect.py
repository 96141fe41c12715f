"""Bisection and blame on real toolkits."""

import signal

import pytest
from support import CUREPRO, QUICK, ROOT, script, toolkit_root, wait_for

pytestmark = pytest.mark.usefixtures("shared_builds")

CICC = "cicc-source-in-ptx"
# The least that it takes for a toolkit to count as tried.
COMPILES = 'cd "$TMPDIR" && touch a.cpp && nvcc -c a.cpp && cd "$OLDPWD"'


def changes(rows):
    return [(row["from"], row["to"], row["becomes"], row["blame"]) for row in rows]


def test_the_cicc_crash_comes_and_goes_with_cicc(user):
    user.add("12.0.76", "12.1.105", "12.2.140")
    rows = user.json("bisect", CICC, "--installed", "--blame")
    assert changes(rows) == [
        ("12.0.76", "12.1.105", "bug", ["cicc"]),
        ("12.1.105", "12.2.140", "correct", ["cicc"]),
    ]
    assert [row["untested"] for row in rows] == [["12.0.1", "12.1.0"], ["12.2.0", "12.2.1"]]
    assert all(row["problem"] is None for row in user.json("toolchains list"))

    report = user.curepro("bisect", CICC, "--cuda", "<=12.2").stdout
    assert "- Last correct: CUDA 12.0.0 (nvcc 12.0.76)" in report
    assert "- Not judged (not to be had): 11.8.0, 12.0.1, 12.1.0, 12.2.0, 12.2.1" in report
    assert f"curepro bisect {CICC} --cuda '<=12.2'" in report
    assert r"- Target: sm\_80" in report and "nvcc -G --source-in-ptx" in report

    (row,) = user.json("bisect", CICC, "--installed", "--published", "--cuda", "12.1.1 || 12.4.1")
    assert (row["to"], row["untested"][2:4]) == ("12.4.131", ["12.2.2", "12.3.0"])


def test_the_lambda_bug_goes_with_cudafe(user):
    case = user.add("13.1.115", "13.2.51").copy_case("extended-lambda-linkage")
    # One control is enough here, and a third of the compiles.
    text = (case / "case.toml").read_text()
    first, last = text.index("[[variant]]"), text.index('[[variant]]\nname = "single-unit"')
    control = text[text.index('[[variant]]\nname = "reverse-link-order"') : last]
    (case / "case.toml").write_text(text[:first] + control)
    rows = user.json("bisect", case, "--installed", "--blame")
    assert changes(rows) == [("13.1.115", "13.2.51", "correct", ["cudafe++"])]


def test_the_ptxas_crash_breaks_recovers_and_breaks_again(user):
    user.add("12.0.76", "12.1.105", "12.6.85", "12.8.93", "13.0.88", "13.1.115")
    rows = user.json("bisect", "ptxas-mulhi-negated-ice", "--installed", "--blame")
    assert changes(rows) == [
        ("12.0.76", "12.1.105", "bug", ["ptxas"]),
        ("12.6.85", "12.8.93", "correct", ["ptxas"]),
        ("13.0.88", "13.1.115", "bug", ["ptxas"]),
    ]


def test_a_release_is_downloaded_only_to_narrow_a_gap(user):
    user.add("13.0.88", "13.1.115", "13.2.51")
    wheels = {"CUREPRO_PROVIDERS": "pip"}
    (row,) = user.json("bisect", "ptxas-mulhi-negated-ice", "--cuda", "13.0.1 - 13.2.0", env=wheels)
    assert (row["from"], row["to"], row["untested"]) == ("13.0.88", "13.1.80", [])
    assert [path.name for path in user.home.glob("toolkits/*")] == ["cuda-13.1.0"]


def test_mixes_can_be_packed_for_a_gpu_elsewhere(gpu_user):
    user = gpu_user.add("12.2.140")
    case = user.case(
        "on-card",
        "build.sources = ['main.cpp']\nrun.gpu = true\n"
        "symptom = [{ versions = '12.1', step = 'run', signal = 'SIGABRT' }]\n"
        "variant = [{ name = 'idle', role = 'control', run.args = ['idle'] }]",
        main_cpp="#include <thrust/version.h>\n#include <cstdlib>\n"
        "int main(int argc, char**) { if (argc < 2 && THRUST_VERSION < 200200) std::abort(); }",
    )
    user.curepro("run", case, "-o", "card.jsonl")
    here = {"env": {"CUDA_VISIBLE_DEVICES": ""}}
    bisect = [case, "--installed", "--blame", "--records", "card.jsonl"]
    user.curepro("bisect", *bisect, "--pack-mixes", "mixes.pack", "--arch", "sm_90", **here)
    user.call("sh", "mixes.pack", "-o", "card.jsonl", status=None)
    assert user.json("bisect", *bisect, **here)[0]["blame"] == ["cccl"]


def test_a_cmake_project_is_bisected_by_the_command_in_the_docs(user):
    user.add("12.1.105", "12.2.140")
    (user.folder / "kernel.cu").write_text((ROOT / "cases" / CICC / "kernel.cu").read_text())
    (user.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(mine CUDA)\n"
        "add_library(kernel OBJECT kernel.cu)\n"
        "target_compile_options(kernel PRIVATE -G --source-in-ptx)\n"
    )
    build = 'cmake -S . -B "$CUREPRO_SCRATCH" && cmake --build "$CUREPRO_SCRATCH"'
    assert build in (ROOT / "docs/bisecting.md").read_text()
    pattern = ["--pattern", "Segmentation fault|signal 11"]
    rows = user.json("bisect", "--installed", "--repeat", "1", *pattern, "--", "sh", "-c", build)
    assert changes(rows) == [("12.1.105", "12.2.140", "correct", [])]


def test_a_command_speaks_through_its_exit_status_and_resumes(user):
    user.add("12.0.76", "12.1.105", "12.2.140", "12.4.131", "12.6.85", "12.8.93")
    log, hold = user.folder / "log", user.folder / "hold"
    command = script(
        user.folder / "try.sh",
        f"""echo "$CUREPRO_NVCC $CUDA_HOME $(command -v nvcc) $CUDACXX" >> {log}
        test -z "$(ls -A "$CUREPRO_SCRATCH")" && touch "$CUREPRO_SCRATCH/used" || exit 125
        {COMPILES}
        case $CUREPRO_NVCC in
          12.2.*) echo the bug; exit 125 ;;
          12.4.*) echo another failure; exit 1 ;;
          12.6.*) while test -e {hold}; do sleep 0.1; done
                  test "$(grep -c ^12.6 {log})" = 3 || exit 0; echo the bug; kill -SEGV $$ ;;
        esac""",
    )
    arguments = ["--installed", "--pattern", "the bug", "--repeat", "3", "--", command]
    hold.touch()
    log.touch()
    interrupted = user.start(CUREPRO, "bisect", *arguments)
    wait_for(lambda: "12.6.85" in log.read_text())
    interrupted.send_signal(signal.SIGINT)
    interrupted.communicate()
    hold.unlink()

    # The other failure of 12.4 may hide the bug.
    rows = user.json("bisect", *arguments, status=77)
    assert changes(rows) == [
        ("12.1.105", "12.6.85", "bug", []),
        ("12.6.85", "12.8.93", "correct", []),
    ]
    assert {"12.2.2", "12.4.1"} <= set(rows[0]["untested"])
    (root,) = user.home.glob("cache/cuda-homes/cuda-12.0.76-????????")
    assert log.read_text().count(f"12.0.76 {root} {root}/bin/nvcc {root}/bin/nvcc\n") == 3


def test_a_command_that_is_mended_before_it_resumes_shows_no_transition(user):
    user.add("12.0.76", "12.1.105", "12.2.140")
    held = user.folder / "held"
    command = script(
        user.folder / "try.sh",
        f"{COMPILES}; test $CUREPRO_NVCC = 12.2.140 && touch {held} && sleep 99",
    )
    interrupted = user.start(CUREPRO, "bisect", "--installed", "--", command)
    wait_for(held.exists)
    interrupted.send_signal(signal.SIGINT)
    interrupted.communicate()
    script(command, f"{COMPILES}; test $(ulimit -s) = 65536")
    bisect = [CUREPRO, "bisect", "--installed", "--", command]
    report = user.call("prlimit", f"--stack={64 << 20}:", *bisect).stdout
    assert "- Correct: 12.0.0, 12.1.1, 12.2.2" in report


def test_a_mix_that_fails_in_its_own_way_is_not_blamed(user):
    user.add("12.1.105", "12.2.140")
    # The newer cicc writes PTX that the older ptxas refuses, which is not the project's bug.
    source = "#include <thrust/version.h>\nstatic_assert(THRUST_VERSION < 200200);\n"
    (user.folder / "k.cu").write_text(source + "__global__ void k() {}\n")
    rows = user.json("bisect", "--installed", "--blame", "--", "nvcc", QUICK, "-cubin", "k.cu")
    assert changes(rows) == [("12.1.105", "12.2.140", "bug", ["cccl"])]


def test_a_command_gets_the_host_compiler_and_the_drivers_limit_is_no_bug(user):
    user.add("12.0.76", "12.1.105", "12.6.85")
    (user.folder / "a.cpp").write_text("#ifndef __clang__\n#error\n#endif\n")
    command = script(
        user.folder / "try.sh",
        """nvcc -c a.cpp -o "$CUREPRO_SCRATCH/a.o" || exit
        case $CUREPRO_NVCC in 12.1.*) echo cudaErrorUnsupportedPtxVersion; exit 1 ;; esac""",
    )
    bisect = ["bisect", "--installed", "--host", "clang++-14", "--", command]
    report = user.curepro(*bisect, status=77).stdout
    assert "The answer could change with 12.1.105" in report
    assert "- Correct: 12.0.0, 12.6.3" in report and "No change was found" in report


def test_a_hang_is_the_bug_only_if_the_user_says_so(user):
    user.add("12.1.105", "12.2.140")
    command = ["--", "sh", "-c", f"{COMPILES}; test $CUREPRO_NVCC = 12.1.105 || sleep 99"]
    bisect = ["bisect", "--installed", "--repeat", "1", "--timeout", "2s"]
    assert "--hang-is-bug" in user.curepro(*bisect, *command, status=77).stdout
    rows = user.json(*bisect, "--hang-is-bug", *command)
    assert changes(rows) == [("12.1.105", "12.2.140", "bug", [])]


def test_a_build_in_the_tree_says_nothing_of_a_toolkit_that_compiles_only_some_of_it(user):
    user.add("12.1.105", "12.2.140")
    (user.folder / "main.cpp").write_text("int main() {}\n")
    (user.folder / "old.cpp").write_text("static_assert(__CUDACC_VER_MINOR__ == 1);\n")
    (user.folder / "Makefile").write_text(
        "app: main.o old.o\n\tg++ $^ -o $@\n%.o: %.cpp\n\tnvcc -c $<\n"
    )
    said = user.curepro("upgrade", "12.1", "12.2", "--", "make", "-W", "main.cpp", status=1).stdout
    assert "old.o" in said and "not judged" in said


def test_a_probe_is_no_build_and_ccache_hides_none(user):
    user.add("12.1.105", "12.2.140")
    upgrade = ["upgrade", "12.1", "12.2", "--", "sh", "-c"]
    (user.folder / "Makefile").write_text("all:\n")
    probe = "touch t.cpp && nvcc -c t.cpp && rm t.* && LC_ALL=C make"
    assert "not judged" in user.curepro(*upgrade, probe, status=1).stdout
    user.curepro(*upgrade, f"{COMPILES} && test $CCACHE_DISABLE = 1 && LC_ALL=C make")


def test_another_cuda_is_seen_through_an_empty_environment(user):
    user.add("12.1.105", "12.2.140")
    (user.folder / "host.cpp").write_text("#include <cuda.h>\n")
    other = toolkit_root("12.4.131")
    for line, named in [
        (f"{other}/bin/nvcc", "host.cpp is compiled by"),
        (f"g++ -I{next(other.glob('targets/*/include'))}", "host.cpp includes"),
    ]:
        command = f"{COMPILES}; env -i PATH=/usr/bin:/bin {line} -c host.cpp"
        said = user.curepro("bisect", "--installed", "--", "sh", "-c", command, status=77).stderr
        assert f"{named} {other.resolve()}" in said


def test_watching_a_command_disturbs_no_sanitizer_tracer_or_signal(user):
    user.add("12.1.105", "12.2.140")
    (user.folder / "main.cpp").write_text(
        """#include <fcntl.h>
        #include <signal.h>
        #include <sys/ptrace.h>
        #include <unistd.h>
        int main(int argc, char** argv) {
          if (argc > 1) _exit(ptrace(PTRACE_TRACEME, 0, 0, 0) != 0);
          struct sigaction interrupts {};
          interrupts.sa_handler = [](int) {};
          sigaction(SIGALRM, &interrupts, nullptr);
          ualarm(100, 100);
          for (int i = 0; i < 20000; ++i) if (close(open(argv[0], O_RDONLY)) != 0) return 1;
          ualarm(0, 0);
        }"""
    )
    user.call("g++", "-fsanitize=address", "main.cpp", "-o", "checked")
    command = f"{COMPILES} && ./checked && ./checked traced"
    said = user.curepro("upgrade", "12.1", "12.2", "--", "sh", "-c", command).stdout
    assert "passes after it" in said
