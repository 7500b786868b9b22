//! The same clean-up for a motion of bare joint positions, as generative models give them.

mod legs;

use anim_math::{FrameRate, Quat, Side, Vec3, filter, normalize_or};
use contact_detect::{Contacts, Feet, Foot, Footholds};
use foot_shape::{ShodLeg, Shoe};
pub use legs::LegJoints;

use crate::legs::{LegTrack, Legwork, travel};
use crate::plan::Plan;
use crate::{CleanError, CleanSettings};

/// Joint positions over time, with +Y up and in any unit.
#[derive(Clone, Debug)]
pub struct PointMotion<'a> {
    frames: &'a [Vec3],
    parents: &'a [Option<usize>],
    legs: [LegJoints; 2],
    leg_length: f32,
    feet: Feet,
}

impl<'a> PointMotion<'a> {
    /// `frames` holds every joint, frame after frame. The left and the right leg are found unless they are given.
    pub fn new(
        frames: &'a [Vec3],
        parents: &'a [Option<usize>],
        rate: FrameRate,
        legs: Option<[LegJoints; 2]>,
    ) -> Result<Self, CleanError> {
        let joints = parents.len();
        if frames.is_empty() || !frames.len().is_multiple_of(joints) {
            return Err(CleanError::Count { joints, found: frames.len() });
        }
        if let Some((joint, parent)) = parents
            .iter()
            .enumerate()
            .find_map(|(joint, parent)| Some((joint, parent.filter(|&parent| parent >= joint)?)))
        {
            return Err(CleanError::ParentOrder { joint, parent });
        }
        if let Some(at) = frames.iter().position(|point| !anim_math::is_finite(point)) {
            return Err(CleanError::NotFinite { frame: at / joints, joint: at % joints });
        }
        let legs = legs.map_or_else(|| legs::find(frames, parents), Ok)?;
        if let Some(joint) = legs.into_iter().flat_map(LegJoints::all).find(|&joint| joint >= joints) {
            return Err(CleanError::NoSuchJoint { joints, joint });
        }

        let length = |pose: &[Vec3], leg: LegJoints| {
            (pose[leg.knee] - pose[leg.hip]).norm() + (pose[leg.ankle] - pose[leg.knee]).norm()
        };
        let leg_length = filter::median(frames.chunks_exact(joints).flat_map(|pose| legs.map(|leg| length(pose, leg))))
            .unwrap_or(0.0);
        let foot = |leg: LegJoints| {
            let [toe, ankle] = [leg.toe, leg.ankle].map(|joint| track(frames, joints, joint));
            // The ankle stands for the heel, lowered so that it is as high as its toe when the foot lies flat.
            let low = |track: &[Vec3]| filter::percentile(track.iter().map(|point| point.y), 0.1).unwrap_or(0.0);
            let drop = Vec3::y() * (low(&ankle) - low(&toe));
            Foot { toe, heel: ankle.into_iter().map(|ankle| ankle - drop).collect() }
        };
        Ok(Self { frames, parents, legs, leg_length, feet: Feet::new(legs.map(foot), rate, leg_length)? })
    }

    /// The left leg and the right.
    pub fn legs(&self) -> [LegJoints; 2] {
        self.legs
    }

    /// Its toes and heels, for finding contacts and measuring slide.
    pub fn feet(&self) -> &Feet {
        &self.feet
    }

    /// Every joint with the toes planted. The body keeps its pose above the legs, and bones their lengths unless the
    /// settings let them stretch.
    pub fn clean(&self, contacts: &Contacts, settings: &CleanSettings) -> Result<Vec<Vec3>, CleanError> {
        let footholds = Footholds::new(&self.feet, contacts);
        if !footholds.planted.iter().flatten().any(|&planted| planted) {
            return Ok(self.frames.to_vec());
        }
        let plan = Plan::new(self.body(&footholds), &footholds, settings)?;
        let (mut cleaned, riders) = (self.frames.to_vec(), self.legs.map(|leg| self.riders(leg)));
        for (frame, pose) in cleaned.chunks_exact_mut(self.parents.len()).enumerate() {
            let before = self.legs.map(|leg| leg.all().map(|joint| pose[joint]));
            let left = normalize_or(pose[self.legs[0].hip] - pose[self.legs[1].hip], Vec3::x());
            let moved = Side::BOTH.map(|side| plan.stand(frame, side, ShodLeg::of_points(before[side.index()], left)));
            for (joint, point) in pose.iter_mut().enumerate() {
                *point = match (0..2).find_map(|side| Some((side, riders[side][joint]?))) {
                    Some((side, on)) => {
                        let (position, turn) = (moved[side].positions[on], moved[side].turns[on]);
                        Vec3::from(position) + Quat::from(turn) * (*point - before[side][on])
                    }
                    None => *point + plan.shift(frame),
                };
            }
        }
        Ok(cleaned)
    }

    fn body(&self, footholds: &Footholds) -> Legwork {
        let rate = self.feet.rate();
        let travel = travel(footholds.treadmill(&self.feet), self.feet.frame_count(), rate.hertz());
        let over_ground = |joint| -> Vec<Vec3> {
            track(self.frames, self.parents.len(), joint)
                .iter()
                .zip(&travel)
                .map(|(point, travel)| point + travel)
                .collect()
        };
        let legs = self.legs.map(|leg| {
            let [hip, ankle, toe] = [leg.hip, leg.ankle, leg.toe].map(over_ground);
            LegTrack { hip, ankle, toe, length_m: self.leg_length, ..LegTrack::default() }
        });
        Legwork { rate, leg_length_m: self.leg_length, shoes: [Shoe::BARE; 2], pelvis: over_ground(0), legs, travel }
    }

    /// For each joint, which of the leg's four it is or rides on.
    fn riders(&self, leg: LegJoints) -> Vec<Option<usize>> {
        let mut riders: Vec<Option<usize>> = Vec::new();
        for (joint, parent) in self.parents.iter().enumerate() {
            riders.push(leg.all().iter().position(|&own| own == joint).or_else(|| riders[(*parent)?]));
        }
        riders
    }
}

fn track(frames: &[Vec3], joints: usize, joint: usize) -> Vec<Vec3> {
    frames[joint..].iter().step_by(joints).copied().collect()
}
