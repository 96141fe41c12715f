"""Installed, packaged and fetched, each used from outside the checkout."""

import shutil

import pytest
from support import CUREPRO, ROOT

pytestmark = pytest.mark.usefixtures("shared_builds")

CICC = "cicc-source-in-ptx"
BUILD = CUREPRO.parent


def check_commands(user, program):
    """With the suite and the published records that came with this copy."""
    assert "1 reproduced" in user.call(program, "run", CICC, cwd="/").stdout
    assert "cicc-source-in-ptx" in user.call(program, "upgrade", "12.1", "12.2", status=None).stdout
    log = "nvcc -G --source-in-ptx -c k.cu\nnvcc error   : 'cicc' died due to signal 11\n"
    (user.folder / "build.log").write_text(log)
    found = user.call(program, "audit", "build.log", "--cuda", "12.1.1", status=1)
    assert f"seen: {CICC}" in found.stdout


def check_installed(user, prefix):
    program = prefix / "bin/curepro"
    assert str(prefix / "share/curepro/cases") in user.call(program, "show", CICC).stdout
    check_commands(user, program)
    assert "reproduced" in user.call(program, "report", "--published").stdout
    assert r"\-\-blame" in (prefix / "share/man/man1/curepro.1").read_text()


def check_own_project(user, how, *options):
    user.host_case("mine", "return 0;")
    (user.folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(mine NONE)\nenable_testing()\n{how}\n"
        "curepro_add_cases(cases PREFIX bugs/)\n"
    )
    user.call("cmake", "-S", ".", "-B", "out", "-GNinja", *options)
    user.call("cmake", "--build", "out", "--parallel", "2")
    output = user.call("ctest", "--test-dir", "out").stdout
    assert "bugs/mine/cuda-12.1.105" in output and "0 tests failed out of 1" in output


def test_cmake_install_gives_the_suite_completion_and_a_package(user):
    user.add("12.1.105").call("cmake", "--install", BUILD, "--prefix", user.folder / "first")
    prefix = (user.folder / "first").rename(user.folder / "moved")
    check_installed(user, prefix)
    check_own_project(user, "find_package(curepro REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")

    def complete(*words):
        script = f"""source {prefix}/share/bash-completion/completions/curepro
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _curepro; echo "${{COMPREPLY[@]}}" """
        return user.call(
            "bash", "-c", script, "bash", prefix / "bin/curepro", *words
        ).stdout.split()

    assert complete("bis") == ["bisect"]
    assert complete("toolchains", "in") == ["install"]
    assert complete("bisect", "--bl") == ["--blame"]
    assert complete("run", "cicc-so") == [CICC]
    assert complete("run", "--toolchain", "") == ["cuda-12.1.105"]


@pytest.mark.parametrize("kind", ["TGZ", "DEB"])
def test_cpack(user, kind):
    if kind == "DEB" and not shutil.which("dpkg-shlibdeps"):
        pytest.skip("a .deb takes Debian's tools")
    user.add("12.1.105").call(
        "cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kind, "-B", "."
    )
    if kind == "TGZ":
        user.call("tar", "xf", next(user.folder.glob("curepro-*.tar.gz")))
        check_installed(user, next(user.folder.glob("curepro-*-Linux")))
    else:
        package = next(user.folder.glob("curepro_*.deb"))
        assert "libc6" in user.call("dpkg-deb", "--field", package, "Depends").stdout
        user.call("dpkg-deb", "--extract", package, "root")
        check_installed(user, user.folder / "root/usr")


def test_fetch_content_from_a_git_url(user):
    user.add("12.1.105").call(ROOT / "scripts/build-fetched")
    build = ROOT / "build/fetched"
    output = user.call("ctest", "--test-dir", build, "-LE", "harness").stdout
    assert "bugs/mine/cuda-12.1.105" in output and "0 tests failed out of 1" in output
    check_commands(user, build / "_deps/curepro-build/curepro")

    # A project that does not ask for the harness's own tests does not build them.
    source = f"-DFETCHCONTENT_SOURCE_DIR_CUREPRO={build}/_deps/curepro-src"
    user.call("cmake", "-S", ROOT / "harness/tests/consumer", "-B", "out", "-GNinja", source)
    targets = user.call("ninja", "-C", "out", "-t", "targets", "all").stdout
    assert "curepro_harness" in targets and "curepro_tests" not in targets
