"""The `live` command, against OSC and MIDI that other libraries write and read."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import time

import mido
import numpy as np
import pytest
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

import surefoot

PROGRAM = os.environ.get("SUREFOOT_PROGRAM")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="SUREFOOT_PROGRAM names no command")
LIMBS = [
    side + limb
    for side in ("Left", "Right")
    for limb in ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
]


@contextlib.contextmanager
def running(folder, *words):
    with socket.socket(type=socket.SOCK_DGRAM) as ours:
        ours.bind(("127.0.0.1", 0))
        ours.settimeout(60)
        call = [PROGRAM, "live", "--listen", "0", "--send", str(ours.getsockname()[1]), *words]
        with subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                first = process.stdout.readline()
                assert first.startswith("listening on 127.0.0.1:")
                process.address = ("127.0.0.1", int(first.rsplit(":", 1)[1]))
                process.stage = int(process.stdout.readline().rsplit(":", 1)[1].strip("/\n"))
                yield process, ours
            finally:
                process.send_signal(signal.SIGINT)


def pose(frame):
    """As SlimeVR sends it, with no offsets. The left arm is raised, and the hips are at Unity's +X."""
    bundle = OscBundleBuilder(IMMEDIATELY)
    bundle.add_content(build_msg("/VMC/Ext/T", [100 + frame / 60]))
    for bone in ["Hips", "Spine", "Head", *LIMBS]:
        place = [0.5, 0.98, 0.0] if bone == "Hips" else [0.0, 0.0, 0.0]
        turn = [0.0, 0.0, -0.5, 0.866] if bone == "LeftUpperArm" else [0.0, 0.0, 0.0, 1.0]
        bundle.add_content(build_msg("/VMC/Ext/Bone/Pos", [bone, *place, *turn]))
    return bundle.build().dgram


def stream(process, ours, frames):
    for frame in range(frames):
        ours.sendto(pose(frame), process.address)
        answer = OscBundle(ours.recv(65536))
    return answer


def played(folder, files, take):
    subprocess.run([PROGRAM, "perform", take, "--to", files["stout.glb"], "-o", "back.glb"], cwd=folder, check=True)
    return surefoot.read_motion(folder / "back.glb")


@pytest.fixture
def paths(files, tmp_path):
    for name in ("stout.glb", "idle.muscle", "jump.muscle"):
        (tmp_path / name).write_bytes(files[name].data)
    return {name: tmp_path / name for name in files}


def test_a_pose_comes_back_in_unitys_axes_and_expressions_are_passed_on(tmp_path):
    with running(tmp_path, "-o", "show.glb") as (process, ours):
        bones = {own.params[0]: own.params[1:] for own in stream(process, ours, 30) if own.address.endswith("/Pos")}
        ours.sendto(build_msg("/VMC/Ext/Blend/Val", ["Joy", 0.75]).dgram, process.address)
        assert [own.params for own in OscBundle(ours.recv(65536))] == [["Joy", 0.75]]
    assert bones["root"][0] > 0.2 and bones["LeftHand"][0] < 0
    assert abs(np.dot(bones["LeftUpperArm"][3:], [0, 0, -0.5, 0.866])) > 0.999
    assert process.returncode == 0 and [path.name for path in tmp_path.iterdir()] == ["show.glb"]
    motion = surefoot.read_motion(tmp_path / "show.glb")
    left, right = (motion.positions()[:, motion.skeleton.names.index(side + "Hand"), 1] for side in ("Left", "Right"))
    assert len(left) == 30 and (left > right + 0.2).all()


def test_a_kill_leaves_a_take_that_plays(tmp_path, paths):
    with running(tmp_path, "-o", "show.toml") as (process, ours):
        stream(process, ours, 121)
        # It saves by itself. How soon is not for a test to time.
        for _ in range(600):
            if (tmp_path / "show.toml").read_text().startswith("duration = 2.0"):
                break
            time.sleep(0.1)
        process.kill()
    assert len(played(tmp_path, paths, "show.toml").positions()) == 121


def test_a_midi_file_presses_pads_at_its_own_tempo(tmp_path, paths):
    song = mido.MidiFile(ticks_per_beat=96)
    song.add_track().append(mido.MetaMessage("set_tempo", tempo=250_000, time=96))
    song.add_track().extend([mido.Message("note_on", note=61), mido.Message("note_on", note=60, channel=2, time=288)])
    song.save(tmp_path / "song.mid")
    take = """duration = 3
        track = [{ trigger = [{ at = 0, clip = "idle.muscle", loop = true }] },
                 { pad = [{ clip = "jump.muscle", note = 60, channel = 3 }] }, { %s }]"""
    (tmp_path / "midi.toml").write_text(take % 'midi = "song.mid"')
    (tmp_path / "typed.toml").write_text(take % 'press = [{ at = 1, pad = "jump" }]')
    by_midi, typed = (played(tmp_path, paths, name).positions() for name in ("midi.toml", "typed.toml"))
    assert np.abs(by_midi - typed).max() < 1e-4 and np.ptp(by_midi[:, :, 1].mean(axis=1)) > 0.1


def test_osc_and_vmcs_midi_press_pads(tmp_path):
    with running(tmp_path, "-o", "show.toml") as (process, ours):
        for address, values in [
            ("/walk", []),
            ("/VMC/Ext/Midi/Note", [1, 0, 39, 0.5]),
            ("/VMC/Ext/Midi/CC/Val", [7, 0.25]),
        ]:
            ours.sendto(build_msg(address, values).dgram, process.address)
        ours.sendto(build_msg("/VMC/Ext/Blend/Apply").dgram, process.address)
        while b"Apply" not in ours.recv(65536):
            pass
    text = (tmp_path / "show.toml").read_text()
    assert all(
        f'pad = "{pad}", value = {value}' in text for pad, value in [("walk", 1), ("attack", 0.5), ("weight", 0.25)]
    )


def test_the_stage_refuses_other_origins_and_host_names(tmp_path):
    with running(tmp_path) as (process, _):

        def status(method, path, **headers):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", process.stage)) as stage:
                stage.request(method, path, headers=headers)
                return stage.getresponse().status

        assert status("GET", "/status") == status("POST", "/stop", Origin=f"http://127.0.0.1:{process.stage}") == 200
        assert status("GET", "/", Host=f"other.example:{process.stage}") == 403
        assert status("POST", "/record", Origin="http://other.example") == status("POST", "/record") == 403
        assert status("GET", "/record") == status("GET", "/../show.toml") == 404
    assert not list(tmp_path.iterdir())
