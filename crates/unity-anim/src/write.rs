use std::fmt::{self, Write};

use clip_format::MuscleClip;

use crate::attributes::{self, COMPONENTS, PLACES};

/// The clip as a Unity text asset, with a key in every frame.
///
/// Unity's clips stand on y = 0, so the floor is taken off the body's height. They have no place for the pelvis, the
/// contacts or translations.
pub fn write(clip: &MuscleClip) -> String {
    let mut text = String::new();
    // Writing to a string can't fail.
    let _ = write_clip(&mut text, clip);
    text
}

/// Each curve's name, and its value in each frame.
fn curves(clip: &MuscleClip) -> Vec<(String, Vec<f32>)> {
    let place_count = if clip.frame(0).pose.goals.is_some() { PLACES.len() } else { 1 };
    let places =
        PLACES[..place_count].iter().flat_map(|place| COMPONENTS.map(|component| format!("{place}{component}")));
    let names = places
        .chain(clip.muscles().iter().map(|muscle| muscle.name().to_owned()))
        .chain(clip.curve_names().map(str::to_owned));
    let mut curves: Vec<(String, Vec<f32>)> = names.map(|name| (name, Vec::new())).collect();
    for (index, mut frame) in clip.frames().enumerate() {
        let (pose, mut row) = (&mut frame.pose, Vec::new());
        pose.stand_on(&clip.info().floor);
        for (index, &place) in [&pose.body].into_iter().chain(pose.goals.iter().flatten()).enumerate() {
            let place = attributes::convert(index, place);
            row.extend(place.position.iter().chain(&place.rotation.coords));
        }
        row.extend(clip.muscles().iter().filter_map(|muscle| pose.get(muscle)));
        row.extend((0..).map_while(|curve| clip.sample_curve(curve, clip.info().rate.time_s(index))));
        curves.iter_mut().zip(row).for_each(|((_, values), value)| values.push(value));
    }
    curves
}

/// Plain where that is safe, as Unity writes it, and otherwise quoted.
fn scalar(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || " ._-/".contains(letter));
    if is_plain && text.trim() == text && !text.starts_with('-') {
        return text.to_owned();
    }
    let escape = |letter: char| match u32::from(letter) {
        _ if letter == ' ' || letter.is_ascii_graphic() && !"\"\\".contains(letter) => letter.to_string(),
        code @ ..0x1_0000 => format!("\\u{code:04X}"),
        code => format!("\\U{code:08X}"),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn write_clip(text: &mut String, clip: &MuscleClip) -> fmt::Result {
    let (info, mut list) = (clip.info(), String::new());
    curves(clip).iter().try_for_each(|(name, values)| write_curve(&mut list, name, values, info.rate))?;

    writeln!(text, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:")?;
    writeln!(
        text,
        "  m_ObjectHideFlags: 0\n  m_Name: {}\n  serializedVersion: 6\n  m_Legacy: 0\n  m_Compressed: 0",
        scalar(&info.name)
    )?;
    writeln!(text, "  m_UseHighQualityCurve: 1")?;
    for kind in ["Rotation", "CompressedRotation", "Euler", "Position", "Scale"] {
        writeln!(text, "  m_{kind}Curves: []")?;
    }
    writeln!(
        text,
        "  m_FloatCurves:\n{list}  m_PPtrCurves: []\n  m_SampleRate: {}\n  m_WrapMode: 0",
        info.rate.hertz()
    )?;
    writeln!(
        text,
        "  m_AnimationClipSettings:\n    serializedVersion: 2\n    m_StartTime: 0\n    m_StopTime: {}",
        clip.duration_s() as f32
    )?;
    writeln!(text, "    m_LoopTime: {}", u8::from(info.looping))?;
    let kept = info.in_pose;
    for (part, is_in_pose) in [("Orientation", kept.heading), ("PositionY", kept.height), ("PositionXZ", kept.travel)] {
        if is_in_pose {
            writeln!(text, "    m_LoopBlend{part}: 1")?;
        }
        writeln!(text, "    m_KeepOriginal{part}: 1")?;
    }
    writeln!(
        text,
        "  m_EditorCurves:\n{list}  m_EulerEditorCurves: []\n  m_Events:{}",
        if info.events.is_empty() { " []" } else { "" }
    )?;
    for event in &info.events {
        // Option 1 keeps Unity quiet where no script receives the event.
        writeln!(text, "  - time: {}\n    functionName: {}\n    messageOptions: 1", event.time_s, scalar(&event.name))?;
    }
    Ok(())
}

fn write_curve(text: &mut String, name: &str, values: &[f32], rate: anim_math::FrameRate) -> fmt::Result {
    writeln!(text, "  - curve:\n      serializedVersion: 2\n      m_Curve:")?;
    let (last, is_constant) = (values.len() - 1, values.iter().all(|&value| value == values[0]));
    for frame in (0..=last).filter(|&frame| !is_constant || frame == 0 || frame == last) {
        let (before, after) = (frame.saturating_sub(1), (frame + 1).min(last));
        let slope = (values[after] - values[before]) / rate.time_s((after - before).max(1)) as f32;
        writeln!(
            text,
            "      - serializedVersion: 2\n        time: {}\n        value: {}",
            rate.time_s(frame) as f32,
            values[frame]
        )?;
        writeln!(text, "        inSlope: {slope}\n        outSlope: {slope}\n        tangentMode: 0")?;
    }
    let (class, path, attribute) = attributes::owner_of(name);
    writeln!(text, "      m_PreInfinity: 2\n      m_PostInfinity: 2\n      m_RotationOrder: 4")?;
    writeln!(
        text,
        "    attribute: {}\n    path: {}\n    classID: {class}\n    script: {{fileID: 0}}",
        scalar(attribute),
        scalar(path)
    )
}
