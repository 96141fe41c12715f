"""What counts as a sight of a bug, or of its absence, is the same in every command."""

import json
import os

import pytest
from support import CUREPRO, published_records, write_records

pytestmark = pytest.mark.usefixtures("shared_builds")

NEEDS_GPU = """#include <cstdio>
__global__ void answer(int* out) { *out = 42; }
int main() {
  int got = 0, *out = nullptr;
  cudaMalloc(&out, sizeof got);
  answer<<<1, 1>>>(out);
  cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost);
  return got == 42 ? 0 : (std::puts("WRONG"), 1);
}
"""
TIME_LIMIT = "run.limits.time = '1s'\nsymptom = [{ step = 'run', limit = 'time' }]"


def test_a_program_that_ignores_the_lack_of_a_gpu_shows_no_bug(user):
    toml = "build.sources = ['main.cu']\nsymptom = [{ step = 'run', output = 'WRONG' }]"
    case = user.add("12.1.105").case("silent", toml, main_cu=NEEDS_GPU)
    assert user.cell(case, status=77)["reason_code"] == "no_gpu"
    refused = user.curepro("new", "written", case / "main.cu", "--run", status=2)
    assert "--gpu" in refused.stdout and not (user.folder / "written").exists()


@pytest.mark.parametrize("hang", ["for (volatile int i = 0;; i = i + 1) {}", "pause();"])
def test_a_loop_and_a_deadlock_both_meet_a_time_limit(user, hang):
    case = user.add("12.1.105").host_case("hangs", hang, TIME_LIMIT)
    assert user.cell(case)["verdict"] == "reproduced"


def test_a_program_that_is_kept_from_the_cpu_does_not(user):
    case = user.add("12.1.105").host_case("stopped", "raise(SIGSTOP); return 0;", TIME_LIMIT)
    assert user.cell(case, status=1)["reason_code"] == "machine_busy"


def test_nor_does_one_on_a_busy_core(user):
    work = "while (clock() < CLOCKS_PER_SEC * 0.4) {} return 0;"
    case = user.add("12.1.105").host_case(
        "slowed", work, TIME_LIMIT.replace("}", ", versions = '11.8' }")
    )
    (case / "main.cpp").write_text("#include <time.h>\n" + (case / "main.cpp").read_text())
    user.cell(case)
    core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    load = [user.start(*core, "sh", "-c", "while :; do :; done") for _ in range(3)]
    try:
        record = json.loads(user.call(*core, CUREPRO, "run", case, "--json").stdout)
    finally:
        for process in load:
            process.kill()
            process.communicate()
    assert record["verdict"] == "clean"


def test_new_takes_no_mistake_for_a_bug_of_the_compiler(user):
    user.add("12.1.105", "12.8.93")

    def new(name, source, *flags, status=0):
        (user.folder / "k.cu").write_text(source)
        said = user.curepro("new", name, "k.cu", "--", "-ptx", *flags, status=status)
        return said.stderr if status else (user.folder / name / "case.toml").read_text()

    assert "later.h is not found" in new("a", '#include "later.h"\n', status=2)
    assert "Unknown option" in new("b", "", "-static-global-template-stub=false", status=2)
    assert 'kind = "misuse"' in new("c", "int x = undeclared;\n")
    dropped = "#if __CUDACC_VER_MINOR__ > 1\n#include <dropped.h>\n#endif\n"
    assert 'kind = "intended-change"' in new("d", dropped)
    assert "[[skip]]" in new("e", "int x = undeclared;\n", "-static-global-template-stub=false")
    assert user.verdicts("./e") == {"12.1.105": "skipped", "12.8.93": "reproduced"}


def project(user, **sources):
    for name, text in sources.items():
        (user.folder / f"{name}.cu").write_text(text)
    entries = [
        {"directory": ".", "file": f"{name}.cu", "command": f"nvcc -std=c++20 -c {name}.cu"}
        for name in sources
    ]
    (user.folder / "compile_commands.json").write_text(json.dumps(entries))
    return ["--project", "compile_commands.json"]


def test_a_typo_in_a_project_names_no_case_and_does_not_pass(user):
    typo = "namespace solver\nint x;\n}\n"
    files = project(user, both=typo, newer=f"#if __CUDACC_VER_MINOR__ > 1\n{typo}#endif\n")
    ends = ["12.1", "12.8", *files]
    groups = user.add("12.1.105", "12.8.93").json("upgrade", *ends, status=1)
    # Each file has an error for each brace, and the second only follows from the first.
    assert [(row["change"], row["cases"]) for row in groups] == [("comes", []), ("stays", [])]
    report = user.curepro("upgrade", *ends, "--accept", "newer.cu", status=1).stdout
    assert "1 of 2 files judged" in report
    user.curepro("upgrade", *ends, "--accept", "newer.cu,both.cu")


def test_a_project_that_the_older_toolkit_cannot_try_does_not_pass(user):
    from_toolkit = user.own_toolkit("12.1.105")
    user.add("12.2.140").curepro("toolchains", "add", from_toolkit)
    (from_toolkit / "bin/ptxas").unlink()
    (group,) = user.json("upgrade", "12.1", "12.2", *project(user, fine=""), status=1)
    assert group["change"] == "unknown" and "ptxas is missing" in group["symptom"]


def test_lucky_runs_count_no_longer_once_another_toolkit_fails_now_and_then(user):
    counts = f'chdir("{user.folder}"); FILE* f = fopen(__CUDACC_VER_MINOR__ > 1 ? "2" : "1", "a");'
    fails = "fputc('.', f); fflush(f); if (ftell(f) % 4 == __CUDACC_VER_MINOR__ % 2 * 2) abort();"
    symptom = "symptom = [{ step = 'run', signal = 6 }]"
    case = user.add("12.1.105", "12.2.140").host_case("flaky", counts + fails, symptom)
    assert user.cell(case, "--cuda", "12.2", "-o", "a.jsonl", status=1)["verdict"] == "fixed"
    user.curepro("run", case, "--cuda", "12.1", "-o", "b.jsonl")
    merged = user.json("report", "a.jsonl", "b.jsonl", "--cases", case)
    assert [row["verdict"] for row in merged] == ["reproduced", "inconclusive"]
    (user.folder / "1").unlink()
    assert "2 reproduced" in user.curepro("run", case, "-o", "a.jsonl", "--resume").stdout


EXPORTED = {
    "warning": ("step = 'compile', output = 'THE_BUG'", "", "#warning THE_BUG\n"),
    "rejected": (
        "step = 'compile', output = 'warning: .*BOGUS'",
        "correct.rejected = 'WANTED'",
        "#warning BOGUS\n#error WANTED\n",
    ),
    "printed": ("step = 'run', output = '^WRONG$'", "", 'puts("WRONG");'),
    "two-lines": (r'step = "run", output = "one\ntwo"', "", r'puts("one\ntwo");'),
    "unprinted": ("step = 'run', signal = 6", "correct.output = 'done'", "return 0;"),
    "forbidden": ("step = 'run', signal = 6", "correct.output_lacks = 'NaN'", 'puts("NaN");'),
}


@pytest.mark.parametrize("kind", EXPORTED)
def test_the_exported_script_agrees_with_run(user, kind):
    symptom, correct, bug = EXPORTED[kind]
    case = user.add("12.1.105").case(
        kind,
        f"build.sources = ['main.cpp']\nsymptom = [{{ {symptom} }}]\n{correct}\n"
        "variant = [{ name = 'w', role = 'workaround', build.flags = ['-DMENDED'] }]",
        main_cpp=f"#include <stdio.h>\nint main() {{\n#ifndef MENDED\n{bug}\n#endif\n"
        'puts("done"); }',
    )
    assert user.cell(case, status=None)["verdict"] in ("reproduced", "different")
    user.curepro("export", case, "-o", "out")
    nvcc = {"NVCC": user.json("toolchains list")[0]["root"] + "/bin/nvcc"}
    assert "FAILED" in user.call("sh", "out/reproduce.sh", env=nvcc, status=1).stderr
    user.call("sh", "out/reproduce.sh", "w", env=nvcc)


def test_an_exported_sibling_has_the_controls_that_it_shares(user):
    case = user.rejected_case("bug")
    sibling = "{ name = 's', role = 'sibling', symptom = [{ step = 'compile', output = 'BUG' }] }"
    toml = (case / "case.toml").read_text().replace("'-DMENDED'] }", f"'-DMENDED'] }}, {sibling}")
    (case / "case.toml").write_text(toml)
    user.curepro("export", f"{case}.s", "-o", "shared")
    assert "[reproducer|w]" in (user.folder / "shared/reproduce.sh").read_text()


def test_a_gate_goes_by_the_last_run_and_by_current_records(user):
    good = next(row for row in published_records() if row["verdict"] == "reproduced")
    broken = {**good, "verdict": "broken", "reason_code": "disk_full", "time": "9"}
    both = write_records(user.folder / "both.jsonl", [good, broken])
    assert user.json("report", both)[0]["verdict"] == "reproduced"
    user.curepro("report", both, "--gate", status=1)
    assert 'failures="1"' in user.curepro("report", both, "--junit", "-").stdout
    cut = user.folder / "cut.jsonl"
    cut.write_text(both.read_text()[:-100])
    user.curepro("report", cut, "--gate", status=1)
    before_update = {**good, "verdict": "fixed", "host_hash": "old", "time": "0"}
    updated = write_records(user.folder / "u.jsonl", [before_update, {**good, "host_hash": "new"}])
    user.curepro("report", updated, "--gate")
    stale = write_records(user.folder / "stale.jsonl", [{**good, "row_hash": "other"}])
    user.curepro("report", stale, "--gate", status=77)
    later = write_records(user.folder / "later.jsonl", [good, {**broken, "reason_code": "new"}])
    assert "leaving out 1 record" in user.curepro("report", later, "--gate", status=1).stderr


def test_a_pack_that_is_cut_anywhere_fails(user):
    case = user.add("12.1.105").rejected_case("bug")
    user.curepro("pack", case, "--arch", "sm_90", "-o", "whole.pack")
    whole = (user.folder / "whole.pack").read_bytes()
    for size in [*range(len("#!/bin/sh\n{"), 1500, 13), len(whole) - 1]:
        (user.folder / "cut.pack").write_bytes(whole[:size])
        assert user.call("sh", "cut.pack", status=None).returncode != 0, size
