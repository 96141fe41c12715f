"""The table of nvcc's options, against what real toolkits say of themselves."""

import json
import re

from support import ROOT, SHARED_HOME

# Their help does not show what they take.
TAKES_DESPITE_HELP = {"-MF": "value", "-qpp-config": "value", "-gencode": "value"}


def rows_of_the_table():
    source = (ROOT / "harness/src/compiler/option_table.cpp").read_text()
    table = source.split("OptionRow nvcc[]{")[1].split("\n};")[0]
    rows = re.findall(r'\{"(-[^"]+)"(?:, "([^"]*)")?(?:, (\w+))?', table)
    return {(name, long or f"-{name}", takes or "nothing") for name, long, takes in rows}


def rows_of_help(text):
    for long, value, name in re.findall(r"^(--\S+) *(.*?) *\((-\S+)\) *$", text, re.MULTILINE):
        takes = "list" if value.endswith(",...") else "value" if value else "nothing"
        yield name, long, TAKES_DESPITE_HELP.get(name, takes)


def test_the_table_has_every_option_of_each_nvcc(user):
    table = rows_of_the_table()
    toolkits = json.loads((SHARED_HOME / "toolchains.json").read_text())["toolkits"]
    assert toolkits
    for toolkit in toolkits:
        nvcc = SHARED_HOME / toolkit["root"] / "bin/nvcc"
        listed = set(rows_of_help(user.call(nvcc, "--help").stdout))
        assert len(listed) > 100
        assert listed - table == set(), toolkit["name"]
