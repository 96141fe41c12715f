"""Nothing that a user has is lost or damaged, whatever stops a command."""

import json
import os
import random
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from support import CUREPRO, published_records, script, toolkit_root, write_records

KILLED = {
    "update": "update cases/bug --records r.jsonl",
    "export": "export cases/bug -o out --records r.jsonl",
    "new": "new cases/made cases/bug/main.cpp -D MENDED",
    "report": "report r.jsonl --cases cases --markdown summary.md",
    "add": f"toolchains add {toolkit_root('12.2.140')}",
}


def visible_state(user):
    """What the user has, apart from the cache and from hidden files, which nothing reads."""
    files = [user.home / "toolchains.json"]
    for name in ("cases", "out", "summary.md"):
        files += [user.folder / name, *(user.folder / name).rglob("*")]
    return {
        file: file.is_file() and file.read_text()
        for file in files
        if file.exists() and not any(part.startswith(".") for part in file.parts)
    }


def restore(user, state):
    for file in sorted(set(visible_state(user)) - set(state), reverse=True):
        shutil.rmtree(file) if file.is_dir() else file.unlink()
    for file, text in state.items():
        if text is not False:
            file.write_text(text)


@pytest.mark.parametrize("command", KILLED)
def test_a_command_killed_at_any_write_leaves_the_old_state_or_the_new(user, interfering, command):
    user.curepro("run", user.add("12.1.105").rejected_case("bug"), "-o", "r.jsonl")
    (user.folder / "summary.md").write_text("old\n")
    words = KILLED[command].split()
    old = visible_state(user)
    user.curepro(*words)
    new = visible_state(user)
    assert new != old

    def survives(change):
        restore(user, old)
        ended = user.curepro(*words, env={**interfering, "KILL_AT": str(change)}, status=None)
        assert ended.returncode in (0, -signal.SIGKILL), ended.stderr
        assert visible_state(user) in (old, new), change
        return ended.returncode == 0

    # The last changes are the ones that count, so find the end, and try all that lead up to it.
    low, high = 0, 256
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if survives(middle) else (middle, high)
    assert 0 < low < 255
    for change in {*range(max(1, low - 5), low), *random.Random(7).choices(range(1, high), k=3)}:
        survives(change)


def test_an_export_that_fails_leaves_nothing(user):
    case = user.rejected_case("bug", "// long\n" * 20000)
    limited = script(user.folder / "limited", f'ulimit -f 64; exec {CUREPRO} "$@"')
    (user.folder / "empty").mkdir()
    for place, options in [("out", {}), (".", {"cwd": user.folder / "empty"})]:
        user.call(limited, "export", case, "-o", place, status=2, **options)
        assert not list(user.folder.glob("*out*")) + list(user.folder.glob("empty/*"))
    user.curepro("export", case, "-o", ".", cwd=user.folder / "empty")
    assert (user.folder / "empty/reproduce.sh").exists()


def test_nothing_is_written_into_a_case(user):
    case = user.add("12.1.105").rejected_case("bug")
    user.curepro("run", ".", "-o", ".hidden/r.jsonl", cwd=case)
    for command in (
        "run . -o r.jsonl",
        "report .hidden/r.jsonl --html sub/page.html",
        "pack . --arch sm_90 -o bug.pack",
        "export .",
        "new inner main.cpp",
    ):
        assert "part of the case" in user.curepro(*command.split(), cwd=case, status=2).stderr
    assert sorted(file.name for file in case.iterdir()) == [".hidden", "case.toml", "main.cpp"]


def test_clean_keeps_all_data_where_the_cache_is_in_the_same_folder(user):
    del user.env["CUREPRO_HOME"]
    user.env.update(XDG_DATA_HOME=str(user.folder), XDG_CACHE_HOME=str(user.folder))
    home = user.folder / "curepro"
    kept = [script(home / name / "file", "") for name in ("toolkits/a", "hosts/b", "results")]
    user.curepro("toolchains", "add", user.own_toolkit("12.1.105", "curepro/conda/mine"))
    user.curepro("clean")
    assert all(file.exists() for file in kept) and not (home / "steps").exists()
    assert user.json("toolchains list")[0]["problem"] is None


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")
@pytest.mark.parametrize("mode", [0o2775, 0o755])
def test_a_second_user_shares_the_home_or_is_told_how(user, mode):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        top = Path(name)
        top.chmod(0o777)
        (top / "home").mkdir()
        os.chown(top / "home", 0, 65534)
        (top / "home").chmod(mode)
        program = shutil.copy(CUREPRO, top)
        case = shutil.copytree(user.rejected_case("bug"), top / "bug")
        toolkit = shutil.copytree(toolkit_root("12.1.105"), top / "cuda", symlinks=True)
        user.env.update(CUREPRO_HOME=str(top / "home"), TMPDIR=name)
        user.curepro("toolchains", "add", toolkit, umask=0o022)
        user.curepro("run", case, umask=0o022)
        second = {"user": 65534, "group": 65534, "extra_groups": [], "cwd": top}
        if mode == 0o755:
            assert "another user" in user.call(program, "run", case, status=2, **second).stderr
            return
        ran = user.call(program, "run", case, "--fresh", "--json", **second)
        assert json.loads(ran.stdout)["verdict"] == "reproduced"
        user.call(program, "toolchains", "remove", "12.1", **second)


@pytest.mark.parametrize("errno", [524, 38, 37])
def test_without_locks_a_run_goes_on_and_a_change_is_refused(user, interfering, errno):
    case = user.add("12.1.105").rejected_case("bug")
    shutil.rmtree(user.home / "cache")
    env = {**interfering, "FLOCK_ERRNO": str(errno)}
    assert user.cell(case, env=env)["verdict"] == "reproduced"
    refused = user.curepro("toolchains", "remove", "12.1", env=env, status=2)
    assert "has no locks" in refused.stderr and "CUREPRO_LOCKS" in refused.stderr
    user.curepro("toolchains", "remove", "12.1", env={"CUREPRO_LOCKS": str(user.folder / "l")})
    assert list((user.folder / "l").iterdir())


def test_memory_follows_the_cells_and_not_the_nights(user):
    cells = published_records()[::3]

    def peak_after(nights):
        for night in nights:
            records = [{**row, "time": f"2025-01-{night:02}"} for row in cells]
            write_records(user.home / f"results/{night}.jsonl", records)
        peaks = []
        for command in ("report --json", "upgrade 12.1 12.9", f"update -n --records {user.home}"):
            # A process that Python starts begins with Python's own peak, so a shell goes between.
            timed = f"env time -o peak -qf %M {CUREPRO} {command} >/dev/null"
            user.call("sh", "-c", timed, status=None)
            peaks.append(int((user.folder / "peak").read_text()))
        return peaks

    few = peak_after(range(1, 3))
    assert all(more < 1.25 * less for less, more in zip(few, peak_after(range(3, 13)), strict=True))
