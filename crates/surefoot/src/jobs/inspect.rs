use anim_scene::NoteCode;
use anim_scene::{Motion, Scene};
use clip_format::MuscleClip;
use locomotion::Moves;
use rig_detect::Overrides;

use crate::document::Content;
use crate::document::FileFacts;
use crate::error::Blame;
use crate::formats::reading::Reader;
use crate::report::{ClipFacts, ClipReport, Inspection, MovesReport, Report, SkeletonFacts, Storage};
use crate::{Error, Source};

/// Says what a file holds. A skeleton that is not a humanoid is no error here.
pub fn inspect(source: &Source) -> Result<Inspection, Error> {
    let (mut report, bytes) = (Report::default(), source.file.bytes.len());
    if Moves::recognizes(&source.file.bytes) {
        report.moves = Some(MovesReport::of(&Moves::from_bytes(&source.file.bytes).blame(source.path())?));
        return Ok(Inspection { format: "set of moves", bytes, skeleton: None, clip: None, report });
    }
    let format = Reader::of(source).blame(source.path())?.name;
    Ok(match source.open(&mut report)? {
        Content::Skeletal(mut document) => {
            let mut first = None;
            for (index, name) in document.animation_names().to_vec().into_iter().enumerate() {
                match document.take_motion(index) {
                    Ok(motion) => {
                        report.clips.push(ClipReport { name, ..ClipReport::of_motion(&motion) });
                        first.get_or_insert(motion);
                    }
                    Err(cause) => report.about(source.path()).add(NoteCode::AnimationUnread, cause),
                }
            }
            if let Some(motion) = &first {
                let kind = FileFacts::of(source, &mut document, motion, None).kind;
                report.clips.iter_mut().for_each(|clip| clip.source_kind = Some(kind.name()));
            }
            let skeleton = skeleton_facts(&document.scene, first.as_ref());
            Inspection { format, bytes, skeleton: Some(skeleton), clip: None, report }
        }
        Content::Clip(clip) => {
            report.clips.push(ClipReport { storage: Some(Storage::new(&clip, bytes)), ..ClipReport::of_clip(&clip) });
            Inspection { format, bytes, skeleton: None, clip: Some(clip_facts(&clip)), report }
        }
    })
}

/// The name and the length of each animation of a file that can be read.
pub(super) fn durations_s(source: &Source) -> Vec<(String, f64)> {
    let mut report = Report::default();
    match source.open(&mut report) {
        Ok(Content::Skeletal(mut document)) => {
            let names = document.animation_names().to_vec().into_iter().enumerate();
            let timed =
                |(index, name)| Some((name, source.take_motion(&mut document, index, &mut report).ok()?.duration_s()));
            names.filter_map(timed).collect()
        }
        Ok(Content::Clip(clip)) => vec![(source.file.stem(), clip.duration_s())],
        Err(_) => Vec::new(),
    }
}

fn skeleton_facts(scene: &Scene, motion: Option<&Motion>) -> SkeletonFacts {
    let detected = rig_detect::detect_with(scene, motion, &Overrides::default());
    SkeletonFacts {
        joints: scene.skeleton.joints().iter().filter(|joint| joint.kind == anim_scene::JointKind::Joint).count(),
        meshes: scene.meshes.len(),
        vertices: scene.meshes.iter().map(|mesh| mesh.positions.len()).sum(),
        bones: detected.as_ref().ok().map(|detected| detected.rig.bones().mapped().count()),
        refusal: detected.err().map(|error| error.to_string()),
    }
}

fn clip_facts(clip: &MuscleClip) -> ClipFacts {
    let (info, first) = (clip.info(), clip.frame(0));
    let parts = [
        ("pelvis", first.pose.pelvis.is_some()),
        ("goals", first.pose.goals.is_some()),
        ("translation", first.pose.translations.is_some()),
        ("contacts", first.grounding.is_some()),
    ];
    ClipFacts {
        muscles: clip.muscles().count(),
        parts: parts.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect(),
        looping: info.looping,
        leg_length_m: info.leg_length_m,
        floor_m: info.floor.height * info.leg_length_m,
        events: info.events.iter().map(|event| (event.name.clone(), event.time_s)).collect(),
        curves: clip.curve_names().map(str::to_owned).collect(),
    }
}
