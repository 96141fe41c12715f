"""Parts of a toolkit that stand alone: in a Python environment, or from NVIDIA's wheels."""

import json
import shutil

from support import replace_file, script, toolkit_root

CRASH = "ptxas-mulhi-negated-ice"
TRITON_PTXAS = "triton/backends/nvidia/bin/ptxas"


def environment_with_triton(user, build):
    environment = user.folder / "my env"
    site = environment / "lib/python3.12/site-packages"
    replace_file(environment / "pyvenv.cfg", "home = /usr/bin\n")
    script(environment / "bin/python", f"touch {user.folder}/python-ran")
    replace_file(site / "triton-3.6.0.dist-info/RECORD", f"{TRITON_PTXAS},,\n")
    (site / TRITON_PTXAS).parent.mkdir(parents=True)
    shutil.copy(toolkit_root(build) / "bin/ptxas", site / TRITON_PTXAS)
    return environment


def test_an_environments_ptxas_is_listed_audited_and_run(user):
    environment = environment_with_triton(user, "12.1.105")
    found = {row["case"]: row for row in user.json("audit", environment, status=1)}
    assert next(iter(found.values()))["impact"] == "wrong-result"
    assert found[CRASH]["compilers"][0]["settings"] == ["TRITON_PTXAS_PATH=FILE"]
    assert "cicc-source-in-ptx" not in found

    user.curepro("toolchains", "add", environment)
    listing = user.curepro("toolchains", "list").stdout
    assert "ptxas-12.1.105 is used by triton 3.6.0" in listing
    assert not (user.folder / "python-ran").exists()

    # The toolkit's own ptxas does not crash, and its cicc would.
    run = [CRASH, "cicc-source-in-ptx", "--toolchain", "ptxas-12.1.105"]
    assert "needs a whole toolkit" in user.curepro("run", *run, status=2).stderr
    records = {row["case"]: row for row in user.add("12.0.76").json("run", *run)}
    assert (records[CRASH]["verdict"], records[CRASH]["part"]) == ("reproduced", "ptxas")
    assert records[CRASH]["toolchain"] == "ptxas-12.1.105@cuda-12.0.76"
    assert "ptxas alone" in records["cicc-source-in-ptx"]["reason"]

    assert "ptxas-12.1.105" in user.curepro("report").stdout
    assert "has not been run here" in user.curepro("show", CRASH).stdout
    assert "all of parts" in user.curepro("report", "--catalogue", "c.json", status=2).stderr


def test_bisect_gets_a_ptxas_where_there_is_no_toolkit(user):
    user.add("12.1.105").env.update(CUREPRO_PROVIDERS="pip")
    report = user.curepro("bisect", CRASH, "--cuda", "11.8 || 12.1.1", status=77).stdout
    assert "Not judged (not to be had): 11.8.0" in report
    assert "In ptxas, the bug comes at the latest with CUDA 12.1.1" in report
    (stored,) = json.loads((user.home / "toolchains.json").read_text())["parts"]
    assert (user.home / stored["file"]).is_file()
    assert "removed ptxas-11.8.89" in user.curepro("toolchains", "remove", "11.8").stdout
    assert not list((user.home / "parts").iterdir())
