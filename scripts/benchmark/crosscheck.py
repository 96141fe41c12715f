"""The CPU time of `crosscheck`, beside that of bare ptxas on the same PTX."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from timing import CUREPRO, JOBS, Timing, timed


def crosscheck(work: Path, options: list[str | Path]) -> Timing:
    """Status 1 is a finding, 77 is for slices that are only built, and 2 is an error."""
    return timed(["sh", "-c", '"$@"; test $? != 2', "sh", CUREPRO, "crosscheck", *options], work)


def compare(work: Path, folder: Path, cuda: str, arch: str) -> None:
    listed = subprocess.check_output([CUREPRO, "toolchains", "list", "--json"], text=True)
    toolkit = next(
        row
        for row in map(json.loads, listed.splitlines())
        if row["nvcc"].startswith(cuda) and not row.get("only")
    )
    files = sorted(folder.resolve().glob("*.ptx"))
    ptxas = Path(toolkit["root"]) / "bin/ptxas"
    bare = sum(timed([ptxas, f"-arch={arch}", file], work).all_cpu for file in files)
    options: list[str | Path] = ["--toolchain", toolkit["name"], "--arch", arch, *files]
    first = crosscheck(work, ["--fresh", *options])
    gpu = "there is no GPU" not in (work / "log").read_text()
    if not gpu:
        first = crosscheck(work, ["--build-only", *options])
    print((work / "log").read_text().split(toolkit["name"], 1)[1].split(".\n")[0].strip())
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{megabytes:.1f} MB of PTX take {bare:.1f} CPU seconds in bare ptxas")
    print(f"crosscheck{'' if gpu else ', with no GPU'}: {first.all_cpu / bare:.2f} times that")
    print(f"cores busy: {first.all_cpu / first.wall / int(JOBS):.0%} of {JOBS}")
    print(f"largest process: {first.peak_mb:.0f} MB")
    if gpu:
        print(f"with nothing changed: {crosscheck(work, options).all_cpu / bare:.2f} times")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PTX files")
    parser.add_argument("--cuda", default="13.0", help="an installed toolkit")
    parser.add_argument("--arch", default="sm_90")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        compare(Path(name), arguments.folder, arguments.cuda, arguments.arch)
