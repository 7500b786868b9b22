//! From: a motion into a muscle clip.

use std::borrow::Cow;

use anim_scene::{Motion, Profile, Repair, SourceKind};
use clip_edit::Survey;
use clip_format::{Channel, ClipBuilder, ClipInfo, Frame, MuscleClip, Track};
use contact_detect::{ContactSettings, Contacts, Heights};
use muscle_space::kernels::frames::{self, FEW};
use muscle_space::{Bone, Placement, Posture, Rig};

use crate::RetargetError;
use crate::grounding;
use crate::loss::{Loss, Tally};

/// What goes into a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// Keep the hand and foot goals. They are kept by default.
    pub goals: bool,
    /// Keep the translation of spine, neck, shoulder and hip joints. It is dropped by default.
    pub translation: bool,
    /// Contacts that replace those that would be found.
    pub contacts: Option<Contacts>,
    /// Mark the clip as a loop even if its last frame does not repeat its first. One that does is always marked.
    pub looping: bool,
    /// Make no floor level, and keep every contact at its own height.
    pub keep_heights: bool,
    /// The kind of source, which says what may be repaired. The clip keeps it.
    pub profile: Profile,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            goals: true,
            translation: false,
            contacts: None,
            looping: false,
            keep_heights: false,
            profile: Profile::default(),
        }
    }
}

/// An exact clip, and what it lacks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The clip.
    pub clip: MuscleClip,
    /// Everything of a millimetre or a degree that playing it on its own rig would not give back, the largest first.
    pub losses: Vec<Loss>,
    /// How much height was taken out in making the floor level, at the source's size.
    pub levelled_m: f32,
}

/// Bakes a motion of `rig`'s skeleton, frame for frame.
pub fn bake(rig: &Rig, motion: &Motion, settings: &BakeSettings) -> Result<Baked, RetargetError> {
    motion.check_skeleton(rig.skeleton())?;
    let (feet, repair) = grounding::repaired_feet(rig, motion, settings.profile)?;
    let feet = feet.with_heights(match settings.profile.allows(Repair::UnevenFloor) {
        _ if settings.keep_heights => Heights::Exact,
        true => Heights::Rough,
        false => Heights::Meant,
    });
    let mut tally = Tally::new(rig, motion, settings.translation);
    let mut finding = ContactSettings::default();
    finding.is_keyed = settings.profile.kind == SourceKind::Authored;
    let contacts = settings.contacts.clone().unwrap_or_else(|| contact_detect::detect(&feet, &finding));
    let survey = Survey::new(&feet, rig.leg_length_m(), Some(&contacts));

    let mut info = ClipInfo::new(&motion.name, motion.rate());
    info.looping = settings.looping || rig.cycle_of(motion).is_some();
    info.leg_length_m = rig.leg_length_m();
    info.profile = settings.profile;
    info.trunk_axes = Some(rig.trunk_axes());
    let body = rig.bones().mapped().map(|(bone, _)| bone).filter(|&bone| bone <= Bone::RightHand);
    info.stance = body.map(|bone| (bone, rig.stance().position(bone))).collect();
    let mut builder = ClipBuilder::new(survey.describe(info));
    let (mut reader, mut replayed) = (frames::Reader::of_body(rig, motion), <[Posture; FEW]>::default());
    for first in (0..motion.frame_count()).step_by(FEW) {
        let indices = first..motion.frame_count();
        reader.read(first);
        for (index, posture) in indices.clone().zip(&mut reader.postures) {
            if let Cow::Owned(repaired) = repair.apply(rig, index, posture) {
                *posture = repaired;
            }
        }
        let poses = frames::extract(rig, &reader.postures, settings.translation);
        frames::play(rig, poses.each_ref(), Placement::Pelvis, &mut replayed);
        for (lane, (index, pose)) in indices.zip(poses).enumerate() {
            tally.compare(index, &reader.postures[lane], &replayed[lane]);
            let mut frame = Frame::new(pose);
            rig.split_fingers_of(&mut frame.pose);
            frame.pose.goals.take_if(|_| !settings.goals);
            frame.grounding = Some(survey.grounding(index));
            builder.push(&frame);
        }
    }
    let mut clip = builder.finish()?;
    if finding.is_keyed
        && let Some(ground_m_s) = feet.ground_velocity()
    {
        let in_pelvis = |frame: Frame| frame.pose.pelvis.unwrap_or_default().rotation.inverse() * ground_m_s;
        let values = clip.frames().map(|frame| (in_pelvis(frame) / rig.leg_length_m()).push(0.0));
        let track = Track::new(Channel::Ground, values);
        clip = clip.with_tracks(vec![track])?;
    }
    Ok(Baked { clip, losses: tally.finish(repair.losses(rig)), levelled_m: survey.terrain.levelled_m })
}
