"""`hunt` with real compilers. The stand-in driver computes nothing, unlike hunt_test.cpp's."""

import signal

from support import CUREPRO, script, toolkit_root

PTX = ["--features", "ptx", "--seed", "1"]


def test_a_real_crash_is_found_from_a_fixed_seed_and_becomes_a_case(user):
    user.add("12.1.105")
    hunt = [
        "--compile-only",
        "--features",
        "structs",
        "--seed",
        "1",
        "--first",
        "50",
        "--kernels",
        "4",
    ]
    (user.folder / "no-cases").mkdir()
    (found,) = user.json("hunt", *hunt, "-o", "found", env={"CUREPRO_CASES": "no-cases"}, status=1)
    wanted = {
        "kind": "crash",
        "tool": "cicc",
        "nvcc": "12.1.105",
        "seed": 1,
        "hits": 1,
        "known": None,
    }
    assert {key: found[key] for key in wanted} == wanted
    assert len((user.folder / found["folder"] / "repro.cu").read_text().splitlines()) < 25
    assert "0 errors, 0 warnings" in user.curepro("check", found["folder"]).stdout
    assert user.cell(found["folder"])["verdict"] == "reproduced"


def test_the_oldest_toolkit_builds_every_operation(user):
    said = user.add("12.0.76").curepro("hunt", "--compile-only", "--each-operation").stderr
    assert "says nothing of miscompiles" in said and "Passed over" not in said


def test_a_lone_ptxas_takes_ptx_kernels(user):
    user.curepro("toolchains", "add", toolkit_root("12.9.86") / "bin/ptxas")
    said = user.curepro("hunt", "--compile-only", "--kernels", "30").stderr
    assert "ptxas-12.9.86 sm_90 0 30 0" in " ".join(said.split())
    assert (
        "only PTX" in user.curepro("hunt", "--compile-only", "--features", "c++", status=2).stderr
    )


def test_what_cannot_be_tried_is_never_green(gpu_user):
    def said(*arguments, status=77, **env):
        return gpu_user.curepro(
            "hunt", *PTX, "--kernels", "1", *arguments, env=env, status=status
        ).stderr

    assert "--compile-only" in said(CUDA_VISIBLE_DEVICES="")
    assert "no GPU here runs machine code for sm_80" in said("--arch", "sm_80")
    assert "too old" in said(STAND_IN_CUDA="11080")
    assert "does not build for sm_100" in said("--compile-only", "--arch", "sm_100")
    assert "No kernel was judged" in said("--compile-only", "--shard", "2/2")
    assert "thread-index" in said("--features", "threads", status=2)
    # A GPU that computes nothing is no compiler's bug.
    assert "no build of it gives the expected results" in said()


def test_a_fault_ends_the_process_and_a_timeout_the_hunt(gpu_user):
    log = gpu_user.folder / "launches"
    env = {
        "STAND_IN_LAUNCHES": str(log),
        "STAND_IN_FAULTS_IN": "k1",
        "STAND_IN_NEVER_RETURNS": "k2",
    }
    # The stand-in reports on the last launch: k1 at the end of the batch, and then again by itself.
    gpu_user.curepro("hunt", *PTX, "--kernels", "2", "--timeout", "0.2", env=env, status=77)
    launches = [line.split() for line in log.read_text().splitlines()]
    assert [name for _, name in launches[:5]] == ["k0", "k1", "k0", "k1", "k0"]
    assert len({process for process, _ in launches[:5]}) == 3

    log.unlink()
    env["STAND_IN_NEVER_RETURNS"] = "k19"
    hunt = ["hunt", *PTX, "--time", "1h", "--kernels", "30", "-j1", "--timeout", "0.2"]
    assert "did not return" in gpu_user.curepro(*hunt, env=env, status=77).stderr
    assert len(log.read_text().splitlines()) == 20


def hunt_with(user, misbehaviour, *arguments, status):
    """With a ptxas that does so once the file of kernels has more than the trivial one."""
    real = toolkit_root("12.9.86") / "bin/ptxas"
    body = f'if grep -qs ld.global kernels.ptx; then {misbehaviour}; fi\nexec {real} "$@"'
    user.curepro("toolchains", "add", script(user.folder / "bin/ptxas", body))
    return user.curepro("hunt", *PTX, "--compile-only", *arguments, status=status)


def test_a_crash_that_takes_several_kernels_is_not_green(user):
    crowded = "[ $(grep -c entry kernels.ptx) = 1 ] || kill -SEGV $$"
    said = hunt_with(user, crowded, "--kernels", "4", status=77).stderr
    assert "no part of it did: ptxas dies of SIGSEGV" in said


def test_a_slow_compiler_is_no_hang(user):
    assert "Not " not in hunt_with(user, "sleep 1.3", "--kernels", "1", status=0).stderr.replace(
        "Not tried", ""
    )


def test_two_crashes_on_like_kernels_are_two_findings(user):
    by_width = "grep -q ld.global..64 kernels.ptx && kill -ABRT $$; kill -SEGV $$"
    said = hunt_with(user, by_width, "--kernels", "6", "--features", "integers", status=1).stdout
    assert said.count("NEW") >= 2 and "SIGABRT" in said and "SIGSEGV" in said


def test_an_interrupt_keeps_the_findings(user):
    # It has the real one's version and options, and dies of every multiplication.
    real = toolkit_root("12.9.86") / "bin/ptxas"
    body = f'grep -qs "mul[.]lo" kernels.ptx && kill -SEGV $$\nexec {real} "$@"'
    user.curepro("toolchains", "add", script(user.folder / "bin/ptxas", body))
    hunt = user.start(
        CUREPRO,
        "hunt",
        *PTX,
        "--compile-only",
        "--time",
        "1h",
        "--kernels",
        "99",
        "-j1",
        "-o",
        "found",
    )
    assert any(line.startswith("found: ptxas crashes") for line in hunt.stderr)
    hunt.send_signal(signal.SIGINT)
    out, err = hunt.communicate()
    assert hunt.returncode == -signal.SIGINT, err
    assert "NEW: ptxas crashes" in out and list(user.folder.glob("found/*/case.toml"))
    assert not list(user.tmp.iterdir())


def test_a_pack_runs_its_kernels_with_no_toolkit(gpu_user):
    gpu_user.curepro("hunt", *PTX, "--kernels", "1", "--arch", "sm_90", "--pack", "hunt.pack")
    elsewhere = {"CUREPRO_HOME": str(gpu_user.folder / "empty")}
    said = gpu_user.call("sh", "hunt.pack", env=elsewhere, status=77).stderr
    assert "run on Stand-in 90" in said and "no build of it gives the expected results" in said
