"""Blender with a clean profile, in which the archive $SUREFOOT_ARCHIVE is installed as a user would install it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

PROFILE = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = PROFILE.name

import bpy  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def installed():
    archive = os.environ["SUREFOOT_ARCHIVE"]
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    import surefoot

    assert Path(surefoot.__file__).is_relative_to(PROFILE.name)


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main():
    """Blender as a module crashes on its way out once Rigify has made a rig, so it is not let get that far."""
    status = yield
    PROFILE.cleanup()
    sys.stdout.flush()
    os._exit(status)


@pytest.fixture(scope="session")
def command(tmp_path_factory):
    """Runs $SUREFOOT_PROGRAM in the demo's folder, and gives the path of its last word."""
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([os.environ["SUREFOOT_PROGRAM"], "demo"], cwd=folder, check=True, capture_output=True)

    # The demo's has an animation of its own.
    shutil.copy(Path(__file__).parents[4] / "tests/reference/slim.glb", folder / "surefoot-demo")

    def run(line):
        words = line.split()
        if len(words) > 1:
            subprocess.run([os.environ["SUREFOOT_PROGRAM"], *words], cwd=folder / "surefoot-demo", check=True)
        return folder / "surefoot-demo" / words[-1]

    return run


@pytest.fixture
def job():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    return bpy.context.scene.surefoot
