"""What the panel holds. The options, with their words and their help, are the library's own."""

import json
import re
from typing import Any

import bpy
from bpy import props

import surefoot

VOCABULARY = surefoot.vocabulary()
# Whether a limb may stretch depends on the armature.
OPTIONS = [
    option
    for option in VOCABULARY["options"]
    if option["scope"] in ("Repair", "Edit", "Root", "Play") and option["name"] not in ("stretch", "direction")
]
UNSET = "DEFAULT"


def title(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").title()


def in_panels_words(note: str) -> str:
    """A note's advice names Python's keywords. This names the panel's fields, and drops what the panel lacks."""

    def reworded(advice: re.Match[str]) -> str:
        keyword, value, effect = advice.groups()
        name = next((own["name"] for own in OPTIONS if own["name"] in (keyword, f"source_{keyword}")), None)
        word = {"...": "", "True": "", "False": ": Off"}.get(value, ": " + title(value.strip('"')))
        return f"; {title(name)}{word}{effect}" if name else ""

    return re.sub(r'; (?:\w+\()?(\w+)=("[^"]*"|[\w.]+)\)?(.*?)(?=;| \[[\w-]+\]$)', reworded, note)


def _group(name: str, fields: dict[str, Any]) -> Any:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": fields})


def _field(option: dict[str, Any]) -> Any:
    about = {"name": title(option["name"]), "description": option["help"].rstrip("."), "options": set()}
    if option["words"]:
        words = [(word, title(word), meaning) for word, meaning in option["words"]]
        return props.EnumProperty(items=[(UNSET, "Default", ""), *words], **about)
    return props.StringProperty(**about) if option["placeholder"] else props.BoolProperty(**about)


def _slider(setting: dict[str, Any]) -> Any:
    name = f"{title(setting['name'])} {setting['unit'].strip()}".strip()
    limits = {"min": setting["least"], "default": setting["neutral"], "max": setting["most"]}
    return props.FloatProperty(name=name, step=100 if setting["most"] > 10 else 1, options=set(), **limits)


def _armature(name: str, description: str) -> Any:
    def is_armature(_: Any, thing: bpy.types.Object) -> bool:
        return bool(thing.type == "ARMATURE")

    return props.PointerProperty(type=bpy.types.Object, name=name, description=description, poll=is_armature)


def _switch(name: str, description: str) -> Any:
    return props.BoolProperty(name=name, description=description, options=set())


Options = _group("SurefootOptions", {option["name"]: _field(option) for option in OPTIONS})
Direction = _group("SurefootDirection", {setting["name"]: _slider(setting) for setting in VOCABULARY["direction"]})
# Each is named for its human bone.
Bone = _group("SurefootBone", {key: props.StringProperty() for key in ("joint", "found", "certainty")})
Character = _group(
    "SurefootCharacter",
    {"bones": props.CollectionProperty(type=Bone), "direction": props.PointerProperty(type=Direction)},
)
# Each is named for what is wrong.
Concern = _group(
    "SurefootConcern",
    {
        "armature": props.PointerProperty(type=bpy.types.Object),
        "action": props.StringProperty(),
        "frame": props.IntProperty(),
    },
)
Job = _group(
    "SurefootJob",
    {
        "source": _armature("Source", "The armature that has the motion"),
        "target": _armature("Target", "The armature that gets it"),
        "partner_source": _armature("Partner's Source", "Another armature of the source's scene"),
        "partner_target": _armature("Partner's Target", "The armature that gets that one's motion"),
        "takes_many": _switch("Several Actions", "Take the ticked actions, in place of the source's current one"),
        "makes_strips": _switch("NLA Strips", "Put each result on a track of its own, one after another"),
        "makes_markers": _switch("Contact Markers", "Give each action a pose marker where a foot lands"),
        "shows_all_bones": _switch("All Bones", "Also list the bones that are sure"),
        "options": props.PointerProperty(type=Options),
        "concerns": props.CollectionProperty(type=Concern),
        "listed_action": props.IntProperty(),
    },
)
CLASSES = (Options, Direction, Bone, Character, Concern, Job)


def armatures_of(job: Any) -> list[bpy.types.Object]:
    picked = (job.source, job.target, job.partner_source, job.partner_target)
    return list(dict.fromkeys(armature for armature in picked if armature))


def options_of(job: Any) -> dict[str, Any]:
    """Those that the user has set, as the library takes them."""
    options = {option["name"]: getattr(job.options, option["name"]) for option in OPTIONS}
    return {name: value for name, value in options.items() if value and value != UNSET}


def rig_file_of(armature: bpy.types.Object) -> surefoot.File:
    """The bones that the user has corrected, and the offset pose."""
    character, lines = armature.data.surefoot, ["[bones]"]
    corrected = (bone for bone in character.bones if bone.joint != bone.found)
    lines += [f"{bone.name} = {json.dumps(bone.joint, ensure_ascii=False)}" for bone in corrected]
    lines.append("[direction]")
    for setting in VOCABULARY["direction"]:
        if (amount := getattr(character.direction, setting["name"])) != setting["neutral"]:
            lines.append(f"{setting['name']} = {amount}")
    return surefoot.File(armature.name, "\n".join(lines).encode())


def list_bones(armature: bpy.types.Object, tree: list[dict[str, str]]) -> None:
    """Lists every human bone, with the joint that was found for it. Corrections stay."""
    bones, found = armature.data.surefoot.bones, {row["bone"]: row for row in tree}
    for name in VOCABULARY["bones"]:
        bone = bones.get(name) or bones.add()
        row = found.get(name, {"joint": "", "certainty": "" if tree else "doubtful"})
        if bone.joint == bone.found:
            bone.name, bone.joint, bone.found, bone.certainty = name, row["joint"], row["joint"], row["certainty"]
