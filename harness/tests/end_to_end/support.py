"""Drives the built program as a user would, each test in a home of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CUREPRO = Path(os.environ.get("CUREPRO_PROGRAM", ROOT / "build/curepro"))
SHARED_HOME = Path(os.environ["CUREPRO_HOME"])
DOWNLOADS = {"CUREPRO_PROVIDERS": "conda,pip"}
# Halves the time of a small .cu file, most of which goes into the standard headers.
QUICK = "-std=c++11"


def toolkit_root(build):
    """A real toolkit that scripts/test has installed."""
    listed = json.loads((SHARED_HOME / "toolchains.json").read_text())["toolkits"]
    return next(SHARED_HOME / row["root"] for row in listed if row["name"] == f"cuda-{build}")


def published_records():
    return [json.loads(line) for line in (ROOT / "results/records.jsonl").read_text().splitlines()]


def write_records(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def replace_file(path, text):
    """Not in place, since the files of `own_toolkit` are links into the real one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    return path


def source_package(user, requirement):
    """The folder of a source package from PyPI."""
    # pip unpacks the package, and then fails for want of its build tools.
    download = "-m pip download --no-deps --no-binary :all: --no-build-isolation --no-clean"
    said = user.call(sys.executable, *download.split(), requirement, status=None)
    unpacked = list(user.tmp.glob("pip-download-*/*/PKG-INFO"))
    assert unpacked, said.stderr
    return unpacked[0].parent


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def script(path, text):
    replace_file(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


class User:
    def __init__(self, folder, home="home"):
        self.folder = folder
        self.home = folder / home
        self.tmp = folder / "tmp"
        self.tmp.mkdir(exist_ok=True)
        self.env = {
            **{name: value for name, value in os.environ.items() if "CUREPRO" not in name},
            "CUREPRO_HOME": str(self.home),
            "CUREPRO_DISCOVER": "0",
            "CUREPRO_PROVIDERS": "none",
            "CUDA_VISIBLE_DEVICES": "",
            "TMPDIR": str(self.tmp),
        }
        # Spares each test the hashing and proving of toolkits that are known already.
        for part in ("toolkit-ids", "host-ids", "smoke-tests"):
            if (SHARED_HOME / "cache" / part).exists():
                shutil.copytree(SHARED_HOME / "cache" / part, self.home / "cache" / part)
        self.home.mkdir(exist_ok=True)

    def borrow_conda_index(self):
        """Spares a test that downloads from conda-forge the fetching and parsing of its index."""
        shared, own = SHARED_HOME / "cache/conda", self.home / "cache/conda"
        if shared.exists() and not own.exists():
            shutil.copytree(shared, own)

    def start(self, *command, env=None, **options):
        env = {**self.env, **(env or {})}
        if "conda" in env.get("CUREPRO_PROVIDERS", ""):
            self.borrow_conda_index()
        return subprocess.Popen(
            [str(word) for word in command],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **{"cwd": self.folder, **options},
        )

    def call(self, *command, status=0, **options):
        process = self.start(*command, **options)
        try:
            out, err = process.communicate(timeout=900)
        finally:
            process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def curepro(self, *arguments, **options):
        return self.call(CUREPRO, *arguments, **options)

    def json(self, command, *arguments, **options):
        words = [*command.split(), "--json", *arguments]
        return [json.loads(line) for line in self.curepro(*words, **options).stdout.splitlines()]

    def cell(self, *arguments, **options):
        (record,) = self.json("run", *arguments, **options)
        return record

    def verdicts(self, *arguments, **options):
        return {row["nvcc"]: row["verdict"] for row in self.json("run", *arguments, **options)}

    def add(self, *builds):
        self.curepro("toolchains", "add", *map(toolkit_root, builds))
        return self

    def own_toolkit(self, build, name="toolkit"):
        """A copy whose files can be replaced. Most are links, so never write into them."""
        copy = self.folder / name
        shutil.copytree(toolkit_root(build), copy, symlinks=True, copy_function=os.symlink)
        (copy / "bin/nvcc").unlink()
        shutil.copy(toolkit_root(build) / "bin/nvcc", copy / "bin")
        return copy

    def case(self, name, toml, **sources):
        """Keyword names stand for file names: main_cu is main.cu."""
        folder = self.folder / "cases" / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "case.toml").write_text(f"format = 1\n{toml}\n")
        for file, text in sources.items():
            (folder / ".".join(file.rsplit("_", 1))).write_text(text)
        return folder

    def host_case(self, name, body, toml=""):
        """A plain C++ program, which is quick to build. Its control returns at once."""
        headers = "".join(
            f"#include <{header}.h>\n" for header in ("signal", "stdio", "stdlib", "unistd")
        )
        return self.case(
            name,
            "build.sources = ['main.cpp']\n"
            "variant = [{ name = 'idle', role = 'control', run.args = ['idle'], "
            f"run.limits.time = '1min' }}]\n{toml}",
            main_cpp=f"{headers}int main(int argc, char**) {{ if (argc > 1) return 0; {body} }}\n",
        )

    def rejected_case(self, name, source="", toml=""):
        """Plain C++ that stops at an #error, unless MENDED is defined: quick to judge."""
        return self.case(
            name,
            "build.sources = ['main.cpp']\nbuild.emit = 'object'\n"
            "symptom = [{ step = 'compile', output = 'THE_BUG' }]\n"
            "variant = [{ name = 'w', role = 'workaround', build.extra_flags = ['-DMENDED'] }]\n"
            f"{toml}",
            main_cpp=f"{source}\n#ifndef MENDED\n#error THE_BUG\n#endif\n",
        )

    def database(self, folder, *entries):
        """Each entry is a file's name, the start of its command, and its text or None."""
        rows = []
        for name, compiler, text in entries:
            if text is not None:
                replace_file(folder / name, text)
            command = f"{compiler} -c {name} -o {name}.o"
            rows.append({"directory": ".", "file": name, "command": command})
        return replace_file(folder / "compile_commands.json", json.dumps(rows))

    def copy_case(self, shipped, name=None, **edits):
        """`edits` replace the value of the first line of case.toml with that key."""
        folder = self.folder / "cases" / (name or shipped)
        shutil.copytree(ROOT / "cases" / shipped, folder)
        text = (folder / "case.toml").read_text()
        for key, value in edits.items():
            start = text.index(f"\n{key} = ") + 1
            end = text.index("]" if text[start + len(key) + 3] == "[" else "\n", start)
            text = f"{text[:start]}{key} = {json.dumps(value)}\n{text[end + 1 :]}"
        (folder / "case.toml").write_text(text)
        return folder

    def processes(self):
        """Those that work in this user's temporary folder."""
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            try:
                if os.readlink(link).startswith(str(self.tmp)):
                    found.append(int(link.parent.name))
            except OSError:
                continue
        return found

    def assert_nothing_left(self):
        wait_for(lambda: not self.processes(), seconds=10)
        assert not list(self.tmp.glob("curepro-*"))
