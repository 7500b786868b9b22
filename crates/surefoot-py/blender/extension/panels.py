"""The Surefoot tab of the 3D view's sidebar."""

import bpy

from . import actions, settings

MAIN_OPTIONS = ("feet", "body", "root_motion", "loop", "mirror")


class InSidebar(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Surefoot"

    def column(self) -> bpy.types.UILayout:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        return self.layout.column()


class Section(InSidebar):
    bl_parent_id, bl_options = "SUREFOOT_PT_main", {"DEFAULT_CLOSED"}


class SUREFOOT_UL_actions(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: object,
        action: bpy.types.Action,
        icon: int,
        active_data: object,
        active_property: str,
    ) -> None:
        layout.use_property_split = False
        layout.prop(action, "surefoot_is_chosen", text=action.name, translate=False)

    def filter_items(self, context: bpy.types.Context, data: object, name: str) -> tuple[list[int], list[int]]:
        source, wanted = context.scene.surefoot.source, self.filter_name.lower()
        are_shown = (wanted in own.name.lower() and source and actions.moves(own, source) for own in bpy.data.actions)
        return [self.bitflag_filter_item if is_shown else 0 for is_shown in are_shown], []


class SUREFOOT_PT_main(InSidebar):
    bl_label = "Surefoot"

    def draw(self, context: bpy.types.Context) -> None:
        job, column = context.scene.surefoot, self.column()
        for name in ("source", "target", "takes_many"):
            column.prop(job, name)
        if job.takes_many:
            column.template_list("SUREFOOT_UL_actions", "", bpy.data, "actions", job, "listed_action")
            column.operator("surefoot.tick_actions")
        for name in MAIN_OPTIONS:
            column.prop(job.options, name)
        column.prop(job, "makes_strips")
        column.prop(job, "makes_markers")
        for operator, icon in (
            ("retarget", "ARMATURE_DATA"),
            ("retarget_files", "FILE_FOLDER"),
            ("clean_feet", "MOD_DYNAMICPAINT"),
        ):
            column.operator(f"surefoot.{operator}", icon=icon)


class SUREFOOT_PT_concerns(Section):
    bl_label, bl_options = "Worth a Look", set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.surefoot.concerns)

    def draw(self, context: bpy.types.Context) -> None:
        column = self.column()
        for index, concern in enumerate(context.scene.surefoot.concerns):
            column.label(text=f"{concern.action}, frame {concern.frame}", translate=False)
            column.operator("surefoot.show_concern", text=concern.name, translate=False).index = index


class SUREFOOT_PT_bones(Section):
    bl_label = "Bones"

    def draw(self, context: bpy.types.Context) -> None:
        job, column = context.scene.surefoot, self.column()
        column.operator("surefoot.check_bones")
        column.prop(job, "shows_all_bones")
        for armature in (own for own in settings.armatures_of(job) if own.data.surefoot.bones):
            bones = armature.data.surefoot.bones
            open_bones = [bone for bone in bones if bone.certainty == "doubtful" or bone.joint != bone.found]
            column.label(text=armature.name + ("" if open_bones else ": none in doubt"), icon="ARMATURE_DATA")
            for bone in bones if job.shows_all_bones else open_bones:
                column.prop_search(bone, "joint", armature.data, "bones", text=bone.name)


class SUREFOOT_PT_direction(Section):
    bl_label = "Offset Pose"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.scene.surefoot.target)

    def draw(self, context: bpy.types.Context) -> None:
        column = self.column()
        for setting in settings.VOCABULARY["direction"]:
            column.prop(context.scene.surefoot.target.data.surefoot.direction, setting["name"])


class SUREFOOT_PT_together(Section):
    bl_label = "Two Together"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.column()
        column.prop(context.scene.surefoot, "partner_source")
        column.prop(context.scene.surefoot, "partner_target")
        column.operator("surefoot.together")


class SUREFOOT_PT_options(Section):
    bl_label = "More Options"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.column()
        for option in (own for own in settings.OPTIONS if own["name"] not in MAIN_OPTIONS):
            column.prop(context.scene.surefoot.options, option["name"], placeholder=option["placeholder"].lower())


CLASSES = (
    SUREFOOT_UL_actions,
    SUREFOOT_PT_main,
    SUREFOOT_PT_bones,
    SUREFOOT_PT_direction,
    SUREFOOT_PT_together,
    SUREFOOT_PT_options,
    SUREFOOT_PT_concerns,
)
