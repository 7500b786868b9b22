"""The jobs, as steps that change nothing in the scene, and the writing of their results into it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

import surefoot

from . import actions, posing, settings
from .armatures import Armature, world_poses

HEADINGS = {"-Y": 0.0, "+X": math.pi / 2, "+Y": math.pi, "-X": -math.pi / 2}


class Refusal(ValueError):
    """What is picked makes no job."""


class Figure(Armature):
    """An armature as a job takes it."""

    def given(self, content: surefoot.Skeleton | surefoot.Motion) -> surefoot.Source:
        return surefoot.Source(content, rig=settings.rig_file_of(self.object))

    @cached_property
    def rig(self) -> dict[str, Any]:
        try:
            return surefoot.rig(self.given(self.skeleton)).report
        except surefoot.SurefootError as fault:
            reason = str(fault).removeprefix("skeleton: ").replace("in a rig file", "under Bones")
            raise Refusal(f"{self.object.name}: {reason}") from fault

    def options(self, job: Any) -> dict[str, Any]:
        # A connected bone can't leave its parent's tail, so its limb can't lengthen.
        is_rigid = self.is_rigify or any(bone.use_connect for bone in self.bones)
        own = {"fps": actions.fps_of(self.scene)} | ({"stretch": 0} if is_rigid else {})
        return settings.options_of(job) | own

    def moving(self, motion: surefoot.Motion, like: surefoot.Motion | surefoot.Skeleton) -> set[str]:
        """The bones that are not as they are in `like`."""
        turned = 1 - np.abs((motion.rotations * like.rotations).sum(-1)) > 1e-6
        moved = np.abs(motion.translations - like.translations).max(-1) > 1e-5 * np.abs(like.translations).max()
        names = np.array(motion.skeleton.names)[(turned | moved).any(0)]
        return {str(name) for name in names if name in self.object.data.bones}


@dataclass
class Take:
    """A result, ready to be keyed."""

    armature: bpy.types.Object
    report: dict[str, Any]
    notes: list[str]
    bases: dict[str, list[Matrix]]
    first: int
    # It becomes a copy of this action, whose other curves stay.
    original: bpy.types.Action | None = None


Step = tuple[str, Callable[[], list[Take]]]


def _takes(target: Figure, result: surefoot.Result, first: int, stage: Matrix | None = None) -> list[Take]:
    own = target.object
    takes: list[Take] = []
    to_armature = own.matrix_world.inverted_safe() @ (stage or target.stage)
    for motion, report in zip(result.motions, result.report["clips"], strict=True):
        names = motion.skeleton.names
        poses = [
            {name: to_armature @ joint for name, joint in zip(names, pose, strict=True)} for pose in world_poses(motion)
        ]
        keyed = target.moving(motion, motion.skeleton) | set(target.rig["bones"].values())
        if target.is_rigify:
            bases = posing.of_controls(own, poses, keyed, target.rig["bones"])
        else:
            above = {bone.name for name in keyed for bone in own.data.bones[name].parent_recursive}
            bases = posing.of_bones(own, poses, (bone.name for bone in target.bones if bone.name in keyed | above))
        takes.append(Take(own, report, [] if takes else result.report["notes"], bases, first))
    return takes


def _picked(armature: bpy.types.Object | None, role: str) -> bpy.types.Object:
    if not armature:
        raise Refusal(f"Pick an armature as the {role}")
    if armature.mode == "EDIT":
        raise Refusal(f"Leave Edit Mode on {armature.name} first")
    return armature


def _action_of(armature: bpy.types.Object) -> bpy.types.Action:
    if action := actions.current(armature):
        return action
    raise Refusal(f"{armature.name} has no current action")


def _target(scene: bpy.types.Scene, armature: bpy.types.Object | None, role: str = "target") -> Figure:
    target = Figure(_picked(armature, role), scene)
    hips = target.object.data.bones[target.rig["bones"]["Hips"]]
    if hips.use_connect and not target.is_rigify:
        raise Refusal(
            f"The hips, {hips.name}, are connected to their parent and can't move. Untick Connected in Edit Mode"
        )
    return target


def _retarget(target: Figure, motion: surefoot.Source | Path, first: int) -> list[Take]:
    result = surefoot.retarget(motion, target.given(target.skeleton), **target.options(target.scene.surefoot))
    return _takes(target, result, first)


def of_actions(scene: bpy.types.Scene) -> list[Step]:
    job = scene.surefoot
    source, target = Figure(_picked(job.source, "source"), scene), _target(scene, job.target)
    ticked = [action for action in bpy.data.actions if action.surefoot_is_chosen and actions.moves(action, job.source)]
    if job.takes_many and not ticked:
        raise Refusal(f"Tick some actions of {job.source.name}")

    def step(action: bpy.types.Action) -> list[Take]:
        return _retarget(target, source.given(source.sample(action)), actions.frames_of(action)[0])

    return [(action.name, partial(step, action)) for action in (ticked if job.takes_many else [_action_of(job.source)])]


def of_files(scene: bpy.types.Scene, paths: list[Path]) -> list[Step]:
    target = _target(scene, scene.surefoot.target)
    return [(path.name, partial(_retarget, target, path, scene.frame_start)) for path in paths]


def together(scene: bpy.types.Scene) -> list[Step]:
    """Both results are on the first target's stage."""
    job = scene.surefoot
    targets = [_target(scene, job.target), _target(scene, job.partner_target, "partner's target")]
    leader = Figure(_picked(job.source, "source"), scene)
    sources = [leader, Figure(_picked(job.partner_source, "partner's source"), scene, leader.stage)]
    if job.source == job.partner_source or job.target == job.partner_target:
        raise Refusal("Each of the two needs a source and a target of its own")
    spans = [actions.frames_of(_action_of(source.object)) for source in sources]
    frames = range(min(span.start for span in spans), max(span.stop for span in spans))

    def step() -> list[Take]:
        motions = [source.given(source.sample(_action_of(source.object), frames)) for source in sources]
        options = targets[0].options(job) | targets[1].options(job)
        results = surefoot.together(motions, [target.given(target.skeleton) for target in targets], **options)
        takes = []
        for target, result in zip(targets, results, strict=True):
            # Each result faces as its own character does at rest.
            turn = HEADINGS.get(targets[0].rig["facing"], 0) - HEADINGS.get(target.rig["facing"], 0)
            takes += _takes(target, result, frames.start, targets[0].stage @ Matrix.Rotation(turn, 4, "Z"))
        return takes

    return [(f"{job.source.name} and {job.partner_source.name}", step)]


def clean(scene: bpy.types.Scene, armature: bpy.types.Object | None) -> list[Step]:
    own = _target(scene, armature, "active object")
    action = _action_of(own.object)

    def step() -> list[Take]:
        played = own.sample(action)
        result = surefoot.clean(own.given(played))
        motion = result.motions[0]
        # A calibration pose at its start is left out.
        skipped = len(played.rotations) - len(motion.rotations)
        played.rotations, played.translations = played.rotations[skipped:], played.translations[skipped:]
        first = actions.frames_of(action)[skipped]
        if own.is_rigify:
            return _takes(own, result, first)
        names = motion.skeleton.names
        poses = [
            {name: pose[0].inverted_safe() @ joint for name, joint in zip(names, pose, strict=True)}
            for pose in world_poses(motion)
        ]
        bases = posing.of_bones(own.object, poses, own.moving(motion, played))
        return [Take(own.object, result.report["clips"][0], result.report["notes"], bases, first, action)]

    return [(action.name, step)]


def write(scene: bpy.types.Scene, takes: list[Take]) -> None:
    """Gives each a new action. No action that was there is changed or left without a user."""
    job, fps = scene.surefoot, actions.fps_of(scene)
    job.concerns.clear()
    # Two who are together begin together.
    earliest = actions.free_frame(take.armature for take in takes)
    for take in takes:
        action = take.original.copy() if take.original else bpy.data.actions.new("")
        name = take.report["name"] if take.original else f"{take.report['name']} on {take.armature.name}"
        action.name, action.use_fake_user, action.surefoot_is_chosen = name, True, False
        actions.key(take.armature, action, take.bases, take.first)
        for step in take.report.get("footsteps", []) if job.makes_markers else []:
            action.pose_markers.new(f"{step['foot'].title()} step").frame = take.first + round(step["time_s"] * fps)
        for concern in take.report.get("concerns", []):
            row = job.concerns.add()
            row.name, row.armature, row.action = concern["reason"], take.armature, action.name
            row.frame = take.first + round(concern["time_s"] * fps)
        if job.makes_strips:
            actions.add_strip(take.armature, action, earliest)
