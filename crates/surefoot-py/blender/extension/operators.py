"""The buttons."""

from pathlib import Path

import bpy
from bpy import props

import surefoot

from . import actions, jobs, settings

FAULTS = (surefoot.SurefootError, jobs.Refusal, OSError)


class InSteps(bpy.types.Operator):
    """A job that can be cancelled between its steps. The scene changes only after the last."""

    bl_options = {"UNDO"}

    def plan(self, context: bpy.types.Context) -> list[jobs.Step]:
        raise NotImplementedError

    def _begin(self, context: bpy.types.Context) -> bool:
        self._takes: list[jobs.Take] = []
        self._failures: list[str] = []
        self._done = 0
        try:
            self._steps = self.plan(context)
        except FAULTS as fault:
            self.report({"ERROR"}, str(fault))
            return False
        return True

    def _step(self) -> None:
        try:
            self._takes += self._steps[self._done][1]()
        except FAULTS as fault:
            self._failures.append(str(fault))
        self._done += 1

    def _finish(self, context: bpy.types.Context) -> set[str]:
        for failure in self._failures:
            self.report({"WARNING" if self._takes else "ERROR"}, failure)
        if not self._takes:
            return {"CANCELLED"}
        jobs.write(context.scene, self._takes)
        for note in dict.fromkeys(note for take in self._takes for note in take.notes):
            self.report({"INFO"}, settings.in_panels_words(note))
        failed = f", and {len(self._failures)} failed: see the Info editor" if self._failures else ""
        self.report({"WARNING" if failed else "INFO"}, f"New actions: {len(self._takes)}{failed}")
        return {"FINISHED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not self._begin(context):
            return {"CANCELLED"}
        if len(self._steps) > 1 and not bpy.app.background:
            self._timer = context.window_manager.event_timer_add(0.02, window=context.window)
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        while self._done < len(self._steps):
            self._step()
        return self._finish(context)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "TIMER":
            self._step()
        if event.type != "ESC" and self._done < len(self._steps):
            doing = f"{self._steps[self._done][0]}, {self._done + 1} of {len(self._steps)}"
            context.workspace.status_text_set(f"Surefoot: {doing}. Esc cancels.")
            return {"RUNNING_MODAL"}
        self.cancel(context)
        if event.type != "ESC":
            return self._finish(context)
        self.report({"INFO"}, "Cancelled, and nothing is changed")
        return {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)


class Retarget(InSteps):
    """Put the source's motion on the target, as a new action"""

    bl_idname, bl_label = "surefoot.retarget", "Retarget"

    def plan(self, context: bpy.types.Context) -> list[jobs.Step]:
        return jobs.of_actions(context.scene)


class RetargetFiles(InSteps):
    """Put the motions of files on the target, each as a new action. Nothing is imported"""

    bl_idname, bl_label = "surefoot.retarget_files", "Retarget Files"
    directory: props.StringProperty(subtype="DIR_PATH")  # type: ignore[valid-type]
    files: props.CollectionProperty(type=bpy.types.OperatorFileListElement)  # type: ignore[valid-type]

    def invoke(self, context: bpy.types.Context, _: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def plan(self, context: bpy.types.Context) -> list[jobs.Step]:
        paths = [Path(bpy.path.abspath(self.directory), file.name) for file in self.files if file.name]
        if not paths:
            raise jobs.Refusal("Pick some motion files")
        return jobs.of_files(context.scene, paths)


class Together(InSteps):
    """Retarget two who touch, so that their hands still meet and their bodies stay apart"""

    bl_idname, bl_label = "surefoot.together", "Retarget Together"

    def plan(self, context: bpy.types.Context) -> list[jobs.Step]:
        return jobs.together(context.scene)


class CleanFeet(InSteps):
    """Stop the feet sliding in the active armature's action, as a new action"""

    bl_idname, bl_label = "surefoot.clean_feet", "Clean Feet"

    def plan(self, context: bpy.types.Context) -> list[jobs.Step]:
        active = context.view_layer.objects.active
        return jobs.clean(context.scene, active if active and active.type == "ARMATURE" else None)


class CheckBones(bpy.types.Operator):
    """Find which bone is which in the picked armatures, and list those that are in doubt"""

    bl_idname, bl_label, bl_options = "surefoot.check_bones", "Check Bones", {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        for armature in settings.armatures_of(context.scene.surefoot):
            try:
                settings.list_bones(armature, jobs.Figure(armature, context.scene).rig["tree"])
            except jobs.Refusal as fault:
                # Its bones can still be named one by one.
                settings.list_bones(armature, [])
                self.report({"WARNING"}, str(fault))
        return {"FINISHED"}


class TickActions(bpy.types.Operator):
    """Tick every action that moves the source, or none if all are ticked"""

    bl_idname, bl_label, bl_options = "surefoot.tick_actions", "All or None", {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        source = context.scene.surefoot.source
        own = [action for action in bpy.data.actions if source and actions.moves(action, source)]
        is_chosen = not all(action.surefoot_is_chosen for action in own)
        for action in own:
            action.surefoot_is_chosen = is_chosen
        return {"FINISHED"}


class ShowConcern(bpy.types.Operator):
    """Play this action, and go to the frame"""

    bl_idname, bl_label, bl_options = "surefoot.show_concern", "Show", {"UNDO"}
    index: props.IntProperty()  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        # The button is often too narrow for the reason.
        return f"{context.scene.surefoot.concerns[properties.index].name}.\n{cls.__doc__}"

    def execute(self, context: bpy.types.Context) -> set[str]:
        concern = context.scene.surefoot.concerns[self.index]
        if not concern.armature or concern.action not in bpy.data.actions:
            self.report({"ERROR"}, f"{concern.action} or its armature has been renamed or deleted")
            return {"CANCELLED"}
        actions.switch(concern.armature, bpy.data.actions[concern.action])
        context.scene.frame_set(concern.frame)
        return {"FINISHED"}


CLASSES = (Retarget, RetargetFiles, Together, CleanFeet, CheckBones, TickActions, ShowConcern)
