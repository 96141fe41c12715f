"""What a release has stored opens in every later one. Never edit the samples: add a folder."""

import json
import re
import shutil

import pytest
from support import ROOT

pytestmark = pytest.mark.usefixtures("shared_builds")

FIRST = ROOT / "harness/tests/formats/1"


def test_records(user):
    stored = [json.loads(line) for line in (FIRST / "records.jsonl").read_text().splitlines()]
    read = user.json("report", FIRST / "records.jsonl")
    assert [{key: new[key] for key in old} for old, new in zip(stored, read, strict=True)] == stored


def test_a_case_keeps_the_hash_that_its_records_have(user):
    (row,) = user.json("list", FIRST / "case")
    record = json.loads((FIRST / "records.jsonl").read_text().splitlines()[0])
    assert row["case_hash"] == record["case_hash"]


def test_a_pack(user):
    record = user.cell("--pack", FIRST / "without-runner.pack")
    assert (record["nvcc"], record["verdict"]) == ("12.1.105", "reproduced")


def test_the_list_of_toolchains(user):
    shutil.copy(FIRST / "toolchains.json", user.home)
    rows = user.json("toolchains list")
    assert [(row["name"], row["release"], row["origin"]) for row in rows] == [
        ("cuda-12.1.105", "12.1.1", "conda"),
        ("cuda-13.5.37", "13.5.0", "pip"),
    ]
    assert rows[0]["root"] == str(user.home / "toolkits/cuda-12.1.1")


def test_records_of_siblings_shards_and_variables_stay_current(user):
    case = shutil.copytree(FIRST / "siblings", user.folder / "siblings")
    records = FIRST / "siblings.jsonl"
    stored = [json.loads(line) for line in records.read_text().splitlines()]
    read = user.json("report", records)
    assert all(any(old.items() <= new.items() for new in read) for old in stored)
    user.curepro("report", records, "--cases", case, "--gate", "--rejudge")
    (case / "third.cpp").write_text("#error THIRD\n")
    with (case / "case.toml").open("a") as toml:
        toml.write("\n[[variant]]\nname = 'third'\nrole = 'sibling'\nbuild.sources = 'third.cpp'\n")
        toml.write("symptom = [{ step = 'compile', output = 'THIRD' }]\n")
    assert "stale" not in user.curepro("report", records, "--cases", case).stdout


@pytest.mark.parametrize("file", ["interface.json", "interface-fa70ae6.json"])
def test_every_option_exit_status_and_json_field(user, file):
    """Each file has what one release printed for each of these commands."""
    released = json.loads((FIRST / file).read_text())
    for command, options in released["options"].items():
        usage = user.curepro(*command.split(), "--help").stdout
        assert set(options) <= set(re.findall(r"--?[a-zA-Z][\w-]*", usage)), command
    user.add("12.1.105", "12.2.140")
    shutil.copy(ROOT / "cases/cicc-source-in-ptx/kernel.cu", user.folder)
    (user.folder / "guard.h").write_text("#if __CUDACC_VER_MAJOR__ < 12\n#endif\n")
    entry = {
        "directory": ".",
        "file": "kernel.cu",
        "command": "nvcc -G --source-in-ptx -c kernel.cu",
    }
    (user.folder / "compile_commands.json").write_text(json.dumps([entry]))
    for call in released["calls"]:
        printed = user.curepro(*call["command"].split(), status=call["status"]).stdout
        lines = [json.loads(line) for line in printed.splitlines()] if call["fields"] else [{}]
        if call["command"].startswith("run ") and call["fields"]:
            # Cells are printed as they finish, and the stored fields are this one's.
            lines = [line for line in lines if line["nvcc"] == "12.2.140"]
        first = lines[0]
        kinds = {name: type(first[name]).__name__ for name in call["fields"]}
        assert kinds == call["fields"], call["command"]
