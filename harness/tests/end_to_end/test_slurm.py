"""On a real two-node Slurm. Only the GPU node's driver is a stand-in."""

import contextlib
import json
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from support import CUREPRO, ROOT, script, wait_for

SPLIT = ["--slurm", "--build-partition", "build", "--gpu-partition", "gpu", "--gpu-arch", "sm_90"]


@pytest.fixture
def cluster(gpu_user):
    if not shutil.which("sbatch"):
        pytest.skip("Slurm comes from Debian's packages, which only root can install")
    # Short, since the path of a socket is limited.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        gpu_user.slurm = Path(name)
        gpu_user.env["SLURM_CONF"] = f"{name}/slurm.conf"
        sandbox = gpu_user.start(ROOT / "scripts/slurm-sandbox", name)
        try:
            wait_for(lambda: (gpu_user.slurm / "ready").exists() or sandbox.poll() is not None, 90)
            assert sandbox.poll() is None, sandbox.communicate()
            yield gpu_user
        finally:
            sandbox.terminate()
            sandbox.communicate()


def outcome(records):
    return sorted((row["case"], row["nvcc"], row["verdict"], row["arch"]) for row in records)


def test_slurm_gives_the_verdicts_of_a_local_run(cluster):
    cluster.add("12.2.140").copy_case("cicc-source-in-ptx")
    symptom = "run.gpu = true\nsymptom = [{ step = 'run', signal = 'SIGABRT' }]"
    cluster.host_case("on-card", "abort();", symptom)
    # With these, squeue would show none of the jobs, and sbatch would name none.
    filters = {"SQUEUE_STATES": "CG", "SQUEUE_ACCOUNT": "other"}
    options = ["--sbatch", "--time=7 --quiet", "--sbatch-gpu", "--gres-flags=disable-binding"]
    through_slurm = cluster.json("run", "cases", *SPLIT, *options, env=filters)
    assert outcome(through_slurm) == outcome(cluster.json("run", "cases"))
    assert sorted(row["verdict"] for row in through_slurm) == ["clean"] + ["reproduced"] * 3

    # Four cells, and the site allows three tasks in an array.
    jobs = (cluster.slurm / "jobs.txt").read_text()
    assert (jobs.count("Partition=build"), jobs.count("Partition=gpu")) == (3, 2)
    assert jobs.count("TimeLimit=7 ") == 5

    refused = cluster.curepro("run", "cases", "--slurm", "--build-partition", "none", status=2)
    assert "invalid partition" in refused.stderr


def test_a_killed_task_is_missing_and_the_same_command_resumes(cluster):
    log, hold = cluster.folder / "log", cluster.folder / "hold"
    cluster.host_case("a-quick", f'return system("echo quick >> {log}");')
    waits = f'return system("echo held >> {log}; while test -e {hold}; do sleep 0.1; done");'
    cluster.host_case("b-held", waits)
    command = ["run", "cases", "--slurm", "--tasks", "1", "--jobs", "1", "--json"]

    def start_and_hold():
        log.write_text("")
        running = cluster.start(CUREPRO, *command)
        wait_for(lambda: "held" in log.read_text())
        return running

    hold.touch()
    running = start_and_hold()
    cluster.call("scancel", "--partition=build")
    records = [json.loads(line) for line in running.communicate()[0].splitlines()]
    assert running.returncode == 1
    assert [(row["verdict"], row["reason_code"]) for row in records] == [
        ("clean", "correct"),
        ("broken", "missing"),
    ]

    running = start_and_hold()
    running.send_signal(signal.SIGINT)
    running.communicate()
    wait_for(lambda: not cluster.call("squeue", "--noheader").stdout)

    # A cell that its node kills is lost too, and must not cost the finished ones.
    running = start_and_hold()
    for pid in cluster.processes():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() == "program\n":
                os.kill(pid, signal.SIGKILL)
    assert '"reason_code":"killed"' in running.communicate()[0]

    hold.unlink()
    assert cluster.curepro(*command).stdout.count('"verdict":"clean"') == 2
    assert "quick" not in log.read_text()
    assert not list(cluster.home.glob("slurm/*"))


def test_jobs_on_another_cluster_are_looked_for_there(user):
    """Several clusters take Slurm's database, so here its commands are stand-ins."""
    log = user.folder / "calls"
    for name, answer in [("sbatch", "'7;far'"), ("scontrol", "MaxArraySize = 9"), ("squeue", "")]:
        script(user.folder / "bin" / name, f'echo {name} "$@" >>{log}; echo {answer}')
    user.add("12.1.105").host_case("on-gpu", "return 0;", "run.gpu = true")
    path = {"PATH": f"{user.folder}/bin:{user.env['PATH']}"}
    record = user.cell("cases", *SPLIT, "--sbatch", "-M near,far", env=path, status=1)
    assert record["reason_code"] == "missing"
    calls = [line.split() for line in log.read_text().splitlines()]
    assert all("--clusters=near,far" in call for call in calls if call[0] == "squeue")
    gpu_job = [call for call in calls if call[0] == "sbatch"][1]
    assert {"--dependency=afterany:7", "--clusters=far", "--gres=gpu:1"} <= set(gpu_job)


def test_a_project_gets_the_answers_of_a_local_run(cluster):
    newer = "#if __CUDACC_VER_MINOR__ > 1\n#error new\n#endif"
    entries = [("a.cpp", "nvcc", newer), ("b.cpp", "g++", ""), ("c.cpp", "nvcc", "")]
    cluster.add("12.2.140").database(cluster.folder, *entries)
    command = ["upgrade", "12.1", "12.2", "--project", ".", "--per-file"]
    rows = cluster.json(*command, "--slurm", "--tasks", "2", status=1)
    assert rows == cluster.json(*command, status=1)
    assert [row["to"] for row in rows] == ["fails", "builds"]
    assert (cluster.slurm / "jobs.txt").read_text().count("Partition=") == 2

    # Its tasks then stop at once, and so report nothing.
    lost = cluster.json(*command, "--slurm", "--sbatch=--export=ALL,CUREPRO_CACHE_SIZE=x", status=1)
    assert [row["to"] for row in lost] == ["unjudged"] * 3


def test_a_hunt_on_slurm_tries_the_kernels_of_a_local_one(cluster):
    hunt = ["hunt", "--compile-only", "--features", "ptx", "--seed", "1", "--kernels", "40"]

    def features(*more):
        return cluster.curepro(*hunt, *more).stderr.split("Kernels by feature")[1]

    assert features("--slurm", "--build-partition", "build", "--tasks", "2") == features()
