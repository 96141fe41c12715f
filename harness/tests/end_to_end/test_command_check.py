"""`crosscheck -- COMMAND`, and suites under `upgrade` and `bisect`. No kernel runs here: a
command's result is the size of the machine code that it has built."""

import json
import sys

import pytest
from support import script, toolkit_root

PTX = """.version {version}
.target sm_90
.address_size 64
.visible .entry {name}(.param .u64 data) {{
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [data];
  ld.global.u32 %r1, [%rd1];
  add.s32 %r2, %r1, 7;
  st.global.u32 [%rd1], %r2;
  ret;
}}
"""
OWN = toolkit_root("12.8.93") / "bin"
ASSEMBLE = f'{OWN}/ptxas -v -arch sm_90 a.ptx -o "$CUREPRO_SCRATCH/a"'


@pytest.fixture
def author(gpu_user):
    for name in "abc":
        (gpu_user.folder / f"{name}.ptx").write_text(PTX.format(name=name, version="8.7"))
    return gpu_user


def crosscheck(user, text, *options, status):
    said = user.curepro("crosscheck", *options, "--", "sh", "-c", text, status=status)
    return " ".join(said.stdout.split())


def test_a_difference_is_narrowed_to_its_source(author):
    build = f"""cd $(mktemp -d) && {OWN}/nvcc -arch=sm_90 -cubin {author.folder}/[abc].ptx
        echo size $(wc -c < b.cubin) in $(date +%N) ns, at $PWD"""
    report = crosscheck(author, build, "--repeat", "3", "--accept", "Some.Test", status=1)
    assert "Own: ptxas 12.8.93" in report and "The output differs in 3 of 3 runs" in report
    assert f"Carried by: {author.folder}/b.ptx " in report
    author.assert_nothing_left()


def test_the_reference_may_be_an_older_ptxas(author):
    build = f'{ASSEMBLE}; cksum < "$CUREPRO_SCRATCH/a"'
    options = ["--against", "12.1", "--repeat", "3"]
    row = author.json("crosscheck", *options, "--", "sh", "-c", build, status=1)[0]
    (author.folder / "a.ptx").write_text(PTX.format(name="a", version="8.1"))
    by_hand = build.replace(str(OWN), str(toolkit_root("12.1.105") / "bin"))
    older = author.call("sh", "-c", by_hand, env={"CUREPRO_SCRATCH": "."}).stdout
    assert row["reference"] == [older.strip()] != row["own"]
    assert row["carried_by"] == [["a"]]


def test_it_passes_only_where_the_swap_took_effect(author):
    timed = f"{ASSEMBLE}; echo sum in $$ ms"
    assert "No difference" in crosscheck(author, timed, "--sarif", "log.sarif", status=0)
    assert json.loads((author.folder / "log.sarif").read_text())["runs"][0]["results"] == []
    for build, why in [
        (f"env -i {ASSEMBLE}", "could not be swapped"),
        (f"test -e done || {ASSEMBLE}; touch done", "with -O0 (run 1), the command gives no"),
        (f"{ASSEMBLE} -O0", "without optimisation already"),
    ]:
        report = crosscheck(author, build, status=77)
        assert report.startswith("Nothing is judged") and why in report


def test_a_suite_with_an_old_failure_is_compared_test_by_test(author):
    author.call("sh", "-c", ASSEMBLE, env={"CUREPRO_SCRATCH": "."})
    (author.folder / "CTestTestfile.cmake").write_text(
        "add_test(old false)\nadd_test(fine true)\n"
        'add_test(wrong sh -c "! cmp -s a $ENV{CUREPRO_SCRATCH}/a")\n'
    )
    rows = author.json("crosscheck", "--", "sh", "-c", f"{ASSEMBLE}; ctest", status=1)
    assert [(row["test"], row["hits"]) for row in rows if "difference" in row] == [("wrong", 5)]


def test_upgrade_and_bisect_see_a_new_failure_behind_an_old_one(user):
    user.add("12.1.105", "12.2.140")
    (user.folder / "a.ptx").write_text(PTX.format(name="a", version="8.0"))
    (user.folder / "test_it.py").write_text(
        "import os\ndef test_old(): assert False\n"
        "def test_new(): assert os.environ['CUREPRO_NVCC'] < '12.2'\n"
    )
    suite = script(
        user.folder / "suite.sh",
        f"ptxas -arch sm_90 a.ptx -o /dev/null && {sys.executable} -m pytest -q --assert=plain",
    )
    once = ["--repeat", "1", "--", suite]
    quick = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    (group,) = user.json("upgrade", "12.1", "12.2", *once, env=quick, status=1)
    assert (group["change"], group["symptom"]) == ("comes", "the test test_it.test_new fails")
    (row,) = user.json("bisect", "--installed", *once, env=quick)
    assert (row["to"], row["becomes"], row["tests"]) == ("12.2.140", "bug", ["test_it.test_new"])
