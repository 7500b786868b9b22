"""Copies of objects in a scene of their own. They are posed and played, so the user's scene stays as it is."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy


class StandIn:
    def __init__(self, copy: bpy.types.Object, scene: bpy.types.Scene) -> None:
        self.copy, self._scene = copy, scene

    def evaluated(self, frame: int | None = None) -> bpy.types.Object:
        layer = self._scene.view_layers[0]
        if frame is None:
            layer.update()
        else:
            self._scene.frame_set(frame)
        return self.copy.evaluated_get(layer.depsgraph)


@contextmanager
def stand_in(original: bpy.types.Object) -> Iterator[StandIn]:
    scene, copy = bpy.data.scenes.new("Surefoot"), original.copy()
    # An armature that shows its rest position would play nothing.
    data = original.data.copy() if getattr(original.data, "pose_position", "") == "REST" else None
    try:
        if data:
            copy.data, data.pose_position = data, "POSE"
        copy.hide_viewport = False
        scene.collection.objects.link(copy)
        yield StandIn(copy, scene)
    finally:
        bpy.data.batch_remove([own for own in (scene, copy, data) if own])
