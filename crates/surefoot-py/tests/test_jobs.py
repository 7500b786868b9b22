import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import surefoot
from surefoot import Edits, Motion, Skeleton, Source

PACKAGE = Path(__file__).parents[1]
REPOSITORY = PACKAGE.parents[1]


def test_the_main_job_writes_what_it_returns(files, tmp_path):
    result = surefoot.retarget(files["walk.bvh"], files["stout.glb"])
    assert result.data == files["stout_planted.glb"].data
    assert result.report["clips"][0]["feet"]["after"]["slide_cm_s"] < 0.2
    result.save(tmp_path / "walk.glb")
    np.testing.assert_allclose(
        surefoot.read_motion(tmp_path / "walk.glb").positions(), result.motions[0].positions(), atol=1e-5
    )


def test_arrays_give_the_same_result_as_their_file(files, walk):
    own = walk.skeleton
    skeleton = Skeleton(own.names, own.parents, own.translations.astype(np.float64), kinds=own.kinds)
    motion = Motion(skeleton, walk.fps, np.asfortranarray(walk.rotations), walk.translations[:, 0], name="v1.2")
    [from_arrays], [from_file] = (
        surefoot.retarget(source, files["stout.glb"]).motions for source in (motion, files["walk.bvh"])
    )
    np.testing.assert_allclose(from_arrays.positions(), from_file.positions(), atol=1e-4)
    assert from_arrays.name == "v1.2"
    assert surefoot.clean(motion).motions[0].rotations.shape == walk.rotations.shape
    assert surefoot.retarget(files["stout_planted.glb"], skeleton).motions[0].skeleton.names == own.names


def test_a_clip_goes_to_arrays_and_back():
    clip = surefoot.read_clip(REPOSITORY / "tests/golden/v1_everything.muscle")
    clip.muscles[:, 0] += 0.25
    again = surefoot.read_clip(clip)
    for name in ("muscles", "body", "pelvis", "goals", "translations", "contacts", "supports"):
        np.testing.assert_allclose(getattr(again, name), getattr(clip, name), atol=1e-6)
    assert (again.events, again.floor, list(again.curves)) == (clip.events, clip.floor, list(clip.curves))


def test_each_job_feeds_the_next(files):
    walk, stout = files["walk.bvh"], files["stout.glb"]
    source = Source(walk, rig=surefoot.rig(walk), contacts=surefoot.contacts(walk))
    baked = surefoot.bake(surefoot.clean(source, format="bvh", method="lock"), edits=Edits(end=1.0), fps=60)
    assert surefoot.inspect(baked)["clips"][0]["frames"] == 61
    result = surefoot.retarget([baked, walk], stout, root_motion="in-place", edits=Edits(mirror=True))
    assert result.report["clips"][1]["speed_m_s"] > 0.3
    assert surefoot.convert(Source(result, animation="walk"), format="bvh").data.startswith(b"HIERARCHY")
    assert surefoot.view(walk, stout).data.startswith(b"<!doctype html>")
    assert len(surefoot.perform(REPOSITORY / "tests/reference/stroll.toml", stout).motions[0].rotations) > 100


def test_errors_are_pythons_own_and_inputs_are_safe(files, walk, tmp_path):
    stout = tmp_path / "stout.glb"
    files["stout.glb"].save(stout)
    with pytest.raises(FileNotFoundError, match="gone.bvh"):
        surefoot.retarget("gone.bvh", stout)
    with pytest.raises(ValueError, match='expected feet to be one of "clean"'):
        surefoot.retarget(walk, stout, feet="glue")
    with pytest.raises(ValueError, match="is also an input"):
        surefoot.retarget(walk, stout).save(stout)
    with pytest.raises(ValueError, match="ends in .glb"):
        surefoot.retarget(walk, stout).save(tmp_path / "walk.bvh")
    walk.rotations[3, 2, 1] = np.nan
    with pytest.raises(ValueError, match=r"rotations .* found nan at \(3, 2, 1\)"):
        surefoot.retarget(walk, stout)


def test_everything_pickles(files, walk):
    things = walk, surefoot.read_clip(files["walk.muscle"]), surefoot.clean(walk), surefoot.SurefootError("why")
    motion, clip, result, error = pickle.loads(pickle.dumps(things))
    assert (motion.positions() == walk.positions()).all() and clip.to_bytes() == things[1].to_bytes()
    assert (result.data, result.report, str(error)) == (things[2].data, things[2].report, "why")


def test_other_threads_run_during_work(files):
    # With switching off, this thread gets its turn early only if the worker gives the interpreter up.
    order, interval = [], sys.getswitchinterval()
    worker = threading.Thread(target=lambda: order.append(surefoot.clean(files["walk.bvh"], method="pbd").name))
    sys.setswitchinterval(1000)
    try:
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["main", "walk_clean.glb"]


def test_the_dask_example_gets_past_a_bad_file(files, tmp_path):
    for name in ("in/a.bvh", "in/more/b.bvh"):
        files["walk.bvh"].save(tmp_path / name)
    files["stout.glb"].save(tmp_path / "stout.glb")
    (tmp_path / "in/bad.bvh").write_bytes(files["walk.bvh"].data[:500])
    command = [sys.executable, PACKAGE / "examples/corpus.py", "in", "stout.glb", "out"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout.count("cm/s")) == (1, 2), done.stderr
    assert "bad.bvh: line" in done.stdout
    assert (tmp_path / "out/a.glb").exists() and (tmp_path / "out/more/b.glb").exists()


def test_the_manuals_code_runs(skating, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("generated.npy", skating)
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/guides/python.md").read_text(), re.DOTALL):
        exec(block, scope)
    assert Path("result.glb").exists() and scope["after"].slide_cm_s < 0.2


def test_notes_have_codes_and_a_source_overrules_its_file(files, tmp_path):
    path = tmp_path / "miscounted.bvh"
    path.write_bytes(files["walk.bvh"].data.replace(b"Frames: ", b"Frames: 1"))
    report = surefoot.retarget(Source(path, up="+Y", fps=60, keep_heights=True), files["stout.glb"]).report
    assert report["note_codes"] == ["frame-count"]
    assert report["notes"][0].endswith("[frame-count]")
    assert report["clips"][0]["fps"] == 60


def test_the_body_is_fitted_unless_it_is_turned_off(files):
    fitted, plain = (surefoot.retarget(files["walk.bvh"], files["stout.glb"], body=body) for body in (None, "off"))
    assert fitted.report["clips"][0]["body"]["after"]["inside_cm"] < 1
    assert "body" not in plain.report["clips"][0]
    assert surefoot.contacts(files["walk.bvh"], touches=True).data.startswith(b"joint,start_s,end_s,rests_on")


def test_a_note_names_pythons_own_keyword_and_any_option_of_the_command_is_taken(files):
    points = surefoot.read_motion(files["walk.bvh"]).positions()[:, :22]
    report = surefoot.retarget(files["walk.bvh"], files["stout.glb"], steady="off", root_motion="in-place").report
    assert report["clips"][0]["speed_m_s"] > 0
    with pytest.raises(surefoot.SurefootError, match='did you mean "mirror"'):
        surefoot.bake(points, miror=True)
    slow = files["walk.bvh"].data.replace(b"Frame Time: 0.0", b"Frame Time: 30.0")
    assert "Source(fps=...)" in surefoot.bake(surefoot.File("slow.bvh", slow)).report["notes"][0]


def test_two_together_meet_and_a_skin_of_arrays_is_a_body():
    files = surefoot.demo()
    motions, cast = [files["host.bvh"], files["guest.bvh"]], [files["slim.glb"], files["stout.glb"]]
    host, guest = surefoot.together(motions, cast)
    assert host.report["scene"]["touches"][0]["gap_cm"] < 1.5 and guest.motions[0].name == "guest"
    assert len(surefoot.together(motions, cast, one_file=True)) == 1

    skeleton = surefoot.read_skeleton(files["stout.glb"])
    skeleton.skins = [surefoot.Skin([[0, 0, 0]] * 3, [[0, 1, 3]], [[0] * 4] * 3, [[1] * 4] * 3)]
    with pytest.raises(surefoot.SurefootError, match="a vertex for each corner"):
        surefoot.retarget(motions[0], skeleton)
