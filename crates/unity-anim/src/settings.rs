//! The switches of a clip's inspector. Unity keeps them apart from the curves, and applies them as it plays.

use anim_math::{Rigid, Vec3, horizontal, rotation};
use clip_edit::EditError;
use clip_format::{InPose, MuscleClip};
use muscle_space::MusclePose;

#[derive(Default)]
pub(crate) struct Settings {
    pub start_s: Option<f32>,
    pub stop_s: Option<f32>,
    pub looping: bool,
    pub in_pose: InPose,
    /// "Loop Pose".
    closes_seam: bool,
    /// As a share of the cycle.
    cycle_offset: f32,
    mirror: bool,
    turn_deg: f32,
    /// How far the root is raised, and so the body lowered, in heights of its centre of mass.
    level: f32,
    /// "Based Upon" the body, and not the original, for the heading and for the place on the ground.
    faces_by_body: bool,
    stands_by_body: bool,
}

impl Settings {
    /// Takes one field of `m_AnimationClipSettings`. `number` is only asked for a field that is known.
    pub(crate) fn set(&mut self, field: &str, number: impl Fn() -> Result<f32, String>) -> Result<(), String> {
        let flag = || number().map(|number| number != 0.0);
        match field {
            "m_StartTime" => self.start_s = Some(number()?),
            "m_StopTime" => self.stop_s = Some(number()?),
            "m_LoopTime" => self.looping = flag()?,
            "m_LoopBlend" => self.closes_seam = flag()?,
            "m_CycleOffset" => self.cycle_offset = number()?,
            "m_Mirror" => self.mirror = flag()?,
            "m_OrientationOffsetY" => self.turn_deg = number()?,
            "m_Level" => self.level = number()?,
            "m_LoopBlendOrientation" => self.in_pose.heading = flag()?,
            "m_LoopBlendPositionY" => self.in_pose.height = flag()?,
            "m_LoopBlendPositionXZ" => self.in_pose.travel = flag()?,
            "m_KeepOriginalOrientation" => self.faces_by_body = !flag()?,
            "m_KeepOriginalPositionXZ" => self.stands_by_body = !flag()?,
            _ => {}
        }
        Ok(())
    }

    /// What takes the body from where its curves have it to where Unity shows it, given its `first` pose.
    pub(crate) fn placing(&self, first: &MusclePose) -> Rigid {
        let facing = if self.faces_by_body { rotation::heading(first.body.rotation) } else { 0.0 };
        // Unity's angles run the other way, and this one turns the root, so the body turns against it.
        let rotation = rotation::about(Vec3::y(), self.turn_deg.to_radians() - facing);
        let origin = if self.stands_by_body { horizontal(first.body.position) } else { Vec3::zeros() };
        Rigid { position: rotation * -origin - Vec3::y() * self.level, rotation }
    }

    /// The settings that concern the clip as a whole.
    pub(crate) fn apply(&self, mut clip: MuscleClip) -> Result<MuscleClip, EditError> {
        let is_cycle = self.looping && clip.frame_count() > 2;
        if is_cycle && self.closes_seam {
            clip = clip_edit::closed(&clip)?;
        }
        if is_cycle && self.cycle_offset.fract() != 0.0 {
            clip = clip_edit::rotated(&clip, self.cycle_offset.into())?;
        }
        if self.mirror { clip_edit::mirrored(&clip) } else { Ok(clip) }
    }
}
