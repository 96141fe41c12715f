import os
import subprocess
from pathlib import Path

import pytest
from support import SHARED_HOME, User


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture
def shared_builds(user):
    """For tests that are not about the cache: what one has compiled, the next need not."""
    (user.home / "cache").mkdir(exist_ok=True)
    (SHARED_HOME / "cache/steps").mkdir(parents=True, exist_ok=True)
    (user.home / "cache/steps").symlink_to(SHARED_HOME / "cache/steps")


@pytest.fixture
def own_builds(user, shared_builds):
    """For a test that has to see its compiles happen, in a module whose others need not."""
    (user.home / "cache/steps").unlink()


def build_library(source, library):
    source = Path(__file__).with_name(source)
    subprocess.run(["g++", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.fixture(scope="session")
def driver_folder(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "libcuda.so.1"
    return build_library("stand_in_driver.cpp", library).parent


@pytest.fixture(scope="session")
def interfering(tmp_path_factory):
    """The variables that preload interfere.cpp."""
    library = tmp_path_factory.mktemp("interfere") / "interfere.so"
    return {"LD_PRELOAD": str(build_library("interfere.cpp", library))}


@pytest.fixture
def gpu_user(user, driver_folder):
    """Has CUDA 12.1 and a stand-in driver. The programs that it runs are host programs."""
    del user.env["CUDA_VISIBLE_DEVICES"]
    user.env.update(
        LD_LIBRARY_PATH=str(driver_folder),
        STAND_IN_OWNER=str(os.getpid()),
        STAND_IN_FAULT=str(user.folder / "fault"),
    )
    return user.add("12.1.105")
