"""The rate of `hunt`, beside the bare compilers on the same files. It needs no other tool."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from timing import CUREPRO, JOBS, Command, timed


def hunt(work: Path, options: list[str]) -> tuple[dict[str, Any], float, float]:
    """Its report, and its wall and CPU seconds. Status 1 is a finding, and 2 an error."""
    report = work / "report.json"
    command: Command = [CUREPRO, "hunt", "--seed", "1", "--outcomes", report, *options]
    timing = timed(["sh", "-c", '"$@" 2>/dev/null; test $? != 2', "sh", *command], work)
    return json.loads(report.read_text()), timing.wall, timing.all_cpu


def measure(work: Path, toolkit: dict[str, Any], language: str, seconds: int, gpu: bool) -> str:
    chosen = ["--toolchain", toolkit["name"], "--features", language]
    chosen += [] if gpu else ["--compile-only"]
    report, wall, cpu = hunt(work, [*chosen, "--time", str(seconds)])
    tally = report["tallies"][0]
    kernels = tally["cpp"] + tally["ptx"]

    sources = work / f"sources-{language}"
    some = ["--kernels", str(kernels // 5), "--sources", str(sources)]
    _, ours, _ = hunt(work, [*chosen, *some])
    tools = Path(toolkit["root"]) / "bin"
    bare: list[str | Path] = [tools / "ptxas"]
    if language == "c++":
        bare = [tools / "nvcc", "-w", "-std=c++20", "--fmad=false", "-cubin"]
    # A file in which a kernel crashes or hangs the compiler is left at that.
    bare = ["timeout", "15", *bare]
    each = f'ls -S "$0"/* | xargs -P {JOBS} -I@ "$@" -arch={tally["arch"]} @ -o @.cubin; true'
    floor = timed(["sh", "-c", each, sources, *bare], work).wall

    cells = [
        language,
        f"{tally['statements'] / kernels:.0f}",
        f"{1000 * tally['cicc_seconds'] / kernels:.1f}",
        f"{1000 * tally['ptxas_seconds'] / kernels:.1f}",
        f"{report['kernels_in_time'] / seconds:.0f}",
        f"{kernels / wall:.0f}",
        f"{report['tool_seconds'] / cpu:.0%}",
        f"{cpu / wall / int(JOBS):.0%}",
        f"{ours / floor:.2f}",
    ]
    return "| " + " | ".join(cells) + " |"


def compare(work: Path, seconds: int) -> None:
    """On the newest toolkit, and on the GPU if there is one."""
    listed = subprocess.check_output([CUREPRO, "toolchains", "list", "--json"], text=True)
    toolkit = [row for row in map(json.loads, listed.splitlines()) if not row.get("only")][-1]
    probe = [CUREPRO, "hunt", "--toolchain", toolkit["name"], "--kernels", "1"]
    gpu = subprocess.run(probe, capture_output=True, check=False).returncode in (0, 1)
    print(f"hunt with {toolkit['name']} on {JOBS} cores, {'and a' if gpu else 'with no'} GPU\n")
    print(
        "| kernels | statements | ms in cicc | ms in ptxas | a second | with the last shrinks ",
        end="",
    )
    print("| CPU in NVIDIA's tools | cores busy | times the bare tools |\n" + "|---" * 9 + "|")
    for language in ("c++", "ptx"):
        print(measure(work, toolkit, language, seconds, gpu), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="for each language")
    with tempfile.TemporaryDirectory() as name:
        compare(Path(name), parser.parse_args().seconds)
