"""Intermittent bugs, the sharing of cards, and what is the card's fault and not the bug's."""

import pytest
from support import CUREPRO, script

pytestmark = pytest.mark.usefixtures("shared_builds")

GPU = "run.gpu = true\n"
FAULT = "symptom = [{ step = 'run', exit = 2, output = 'cudaError' }]\n"


def test_a_real_program_that_fails_at_a_known_rate(user):
    # Every fourth start fails, so the numbers are exact.
    counter = user.folder / "starts"
    body = f"""FILE* log = fopen("{counter}", "a"); fputc('.', log);
        if (getenv("CURED") || ftell(log) % 4) return 0; puts("WRONG"); return 1;"""
    symptom = "symptom = [{ step = 'run', output = 'WRONG', rate = 0.15 }]\n"
    case = user.add("12.1.105").host_case("flaky", body, symptom)

    early = user.cell(case)
    assert (early["verdict"], early["hits"], early["runs"]) == ("reproduced", 1, 4)
    assert early["observations"][1]["runs"][0]["count"] == 43
    assert not early["fixed_runs"]

    fixed = user.cell(case, "--repeat", "100")
    assert (fixed["hits"], fixed["runs"], fixed["fixed_runs"]) == (25, 100, True)
    assert fixed["interval"] == {"low": 0.1687, "high": 0.3466}

    user.host_case("flaky", body, symptom + "run.env.CURED = '1'")
    assert user.cell(case, "--repeat", "42", status=77)["reason_code"] == "too_few_runs"
    gone = user.cell(case, status=1)
    assert (gone["verdict"], gone["runs"]) == ("fixed", 43)


def occupying_case(user):
    """Fails if another run has its card, and logs which card it had."""
    body = f"""if (chdir("{user.folder}")) return 9;
        return system("mkdir $CUDA_VISIBLE_DEVICES && echo $CUDA_VISIBLE_DEVICES >> used"
                      " && sleep 0.1 && rmdir $CUDA_VISIBLE_DEVICES") != 0;"""
    return user.host_case("occupier", body, GPU)


def cards_used(user):
    used = {line[:6] for line in (user.folder / "used").read_text().split()}
    (user.folder / "used").unlink()
    return used


def test_each_card_has_one_cell_at_a_time_and_all_are_used(gpu_user):
    user, case = gpu_user, occupying_case(gpu_user)
    user.env["STAND_IN_GPUS"] = "90,90"
    axes = ["--arch", "sm_80,sm_86,sm_90"]
    user.curepro("run", case, *axes)
    together = [user.start(CUREPRO, "run", case, *axes) for _ in range(3)]
    assert all("3 clean" in process.communicate()[0] for process in together)
    assert cards_used(user) == {"GPU-00", "GPU-01"}

    user.curepro("run", case, *axes, env={"CUDA_VISIBLE_DEVICES": "1"})
    assert cards_used(user) == {"GPU-01"}
    user.curepro("run", case, *axes, env={"CTEST_RESOURCE_GROUP_0_GPUS": "id:1,slots:1"})
    assert cards_used(user) == {"GPU-01"}

    records = user.json("run", case, env={"STAND_IN_GPUS": "90,80"})
    assert {(row["gpu"], row["arch"]) for row in records} == {
        ("Stand-in 90", "sm_90"),
        ("Stand-in 80", "sm_80"),
    }


def test_a_card_that_no_longer_answers_is_not_the_bug(gpu_user):
    case = gpu_user.host_case("faulty", 'puts("cudaErrorIllegalAddress"); return 2;', GPU + FAULT)
    assert gpu_user.cell(case)["verdict"] == "reproduced"
    for error, reason in [
        ("CUDA_ERROR_UNKNOWN", "gpu_lost"),
        ("CUDA_ERROR_DEVICE_UNAVAILABLE", "gpu_busy"),
    ]:
        (gpu_user.folder / "fault").write_text(error)
        record = gpu_user.cell(case, status=1)
        assert (record["verdict"], record["reason_code"]) == ("broken", reason)


def test_the_drivers_limits_are_skips(gpu_user):
    body = 'puts("cudaErrorUnsupportedPtxVersion"); return 2;'
    case = gpu_user.host_case("limited", body, GPU + FAULT)
    for arguments, env, reason in [
        ([], {}, "ptx_too_new"),
        ([], {"STAND_IN_CUDA": "11080"}, "driver_too_old"),
        (["--arch", "sm_90"], {"STAND_IN_GPUS": "80"}, "no_code_for_gpu"),
        ([], {"CUDA_VISIBLE_DEVICES": ""}, "no_gpu"),
    ]:
        assert gpu_user.cell(case, *arguments, env=env, status=77)["reason_code"] == reason


def test_a_sanitizer_that_is_missing_or_refuses_the_card_is_a_skip(gpu_user):
    case = gpu_user.host_case("checked", "return 0;", GPU + "run.sanitizer = 'racecheck'")
    refusing = "echo '========= Error: Device not supported.'; exit 86"
    for sanitizer in ("/no/such", script(gpu_user.folder / "sanitizer", refusing)):
        record = gpu_user.cell(case, env={"CUREPRO_SANITIZER": str(sanitizer)}, status=77)
        assert record["reason_code"] == "sanitizer_unavailable"
