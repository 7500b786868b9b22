//! The same clean-up for a motion of bare joint positions, as generative models give them.

mod legs;

use anim_math::{Side, Vec3, filter};
use contact_detect::{ContactError, Contacts, Feet, Foot, Footholds, Footing, Method};
use ik_solvers::{Extension, Leg, LegSettings};
pub use legs::LegJoints;
use pbd_cleanup::{CleanupError, Clip, LegReach, LegTracks};

/// Why positions can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PointsError {
    #[error("expected one frame or more of {joints} joints, found {found} positions")]
    Count { joints: usize, found: usize },
    #[error("expected each parent to come before its children, found joint {joint} under {parent}")]
    ParentOrder { joint: usize, parent: usize },
    #[error("expected finite positions, found one that is not at frame {frame}, joint {joint}")]
    NotFinite { frame: usize, joint: usize },
    #[error("expected two legs that mostly point down, and found none; check the up axis, or name the legs' joints")]
    NoLegs,
    #[error("expected legs among the {joints} joints, found joint {joint}")]
    NoSuchJoint { joints: usize, joint: usize },
    #[error(transparent)]
    Contacts(#[from] ContactError),
    #[error(transparent)]
    Cleanup(#[from] CleanupError),
}

/// Joint positions over time, with +Y up and in any unit.
#[derive(Clone, Debug)]
pub struct PointMotion<'a> {
    frames: &'a [Vec3],
    parents: &'a [Option<usize>],
    hertz: f64,
    legs: [LegJoints; 2],
    leg_length: f32,
    toes: [Vec<Vec3>; 2],
    /// Each ankle, lowered so that it is as high as its toe when the foot lies flat.
    heels: [Vec<Vec3>; 2],
}

impl<'a> PointMotion<'a> {
    /// `frames` holds every joint, frame after frame. The left and the right leg are found unless they are given.
    pub fn new(
        frames: &'a [Vec3],
        parents: &'a [Option<usize>],
        hertz: f64,
        legs: Option<[LegJoints; 2]>,
    ) -> Result<Self, PointsError> {
        let joints = parents.len();
        if frames.is_empty() || !frames.len().is_multiple_of(joints) {
            return Err(PointsError::Count { joints, found: frames.len() });
        }
        if let Some((joint, parent)) = parents
            .iter()
            .enumerate()
            .find_map(|(joint, parent)| Some((joint, parent.filter(|&parent| parent >= joint)?)))
        {
            return Err(PointsError::ParentOrder { joint, parent });
        }
        if let Some(at) = frames.iter().position(|point| !anim_math::is_finite(point)) {
            return Err(PointsError::NotFinite { frame: at / joints, joint: at % joints });
        }
        let legs = legs.map_or_else(|| legs::find(frames, parents), Ok)?;
        if let Some(joint) = legs.into_iter().flat_map(LegJoints::all).find(|&joint| joint >= joints) {
            return Err(PointsError::NoSuchJoint { joints, joint });
        }

        let mut motion =
            Self { frames, parents, hertz, legs, leg_length: 0.0, toes: Default::default(), heels: Default::default() };
        let length = |pose: &[Vec3], leg: LegJoints| {
            (pose[leg.knee] - pose[leg.hip]).norm() + (pose[leg.ankle] - pose[leg.knee]).norm()
        };
        motion.leg_length =
            filter::median(frames.chunks_exact(joints).flat_map(|pose| legs.map(|leg| length(pose, leg))))
                .unwrap_or(0.0);
        motion.toes = legs.map(|leg| motion.track(leg.toe));
        motion.heels = legs.map(|leg| {
            let low = |joint| filter::percentile(motion.track(joint).iter().map(|point| point.y), 0.1).unwrap_or(0.0);
            let drop = Vec3::y() * (low(leg.ankle) - low(leg.toe));
            motion.track(leg.ankle).into_iter().map(|ankle| ankle - drop).collect()
        });
        motion.feet()?;
        Ok(motion)
    }

    /// The left leg and the right.
    pub fn legs(&self) -> [LegJoints; 2] {
        self.legs
    }

    /// The factor on every length that is stated for a person with 0.85 m legs.
    pub fn size(&self) -> f32 {
        self.leg_length / anim_math::HUMAN_LEG_M
    }

    /// When its toes and heels are planted.
    pub fn contacts(&self) -> Result<Contacts, PointsError> {
        Ok(contact_detect::detect(&self.feet()?, Method::Adaptive))
    }

    /// Slide and sink over `contacts`.
    pub fn measure(&self, contacts: &Contacts) -> Result<Footing, PointsError> {
        Ok(contact_detect::measure(&self.feet()?, &self.footholds(contacts)?))
    }

    /// Every joint with the toes planted, by the direct solve. Bones keep their lengths, and the body its pose above
    /// the legs.
    pub fn clean(&self, contacts: &Contacts) -> Result<Vec<Vec3>, PointsError> {
        let footholds = self.footholds(contacts)?;
        if !footholds.planted.iter().flatten().any(|&planted| planted) {
            return Ok(self.frames.to_vec());
        }
        let travel = crate::legs::travel(footholds.treadmill(&self.feet()?), self.toes[0].len(), self.hertz);
        let over_ground =
            |joint| self.track(joint).iter().zip(&travel).map(|(point, travel)| point + travel).collect::<Vec<_>>();
        let (pelvis, tracks) = (over_ground(0), self.legs.map(|leg| [leg.hip, leg.ankle, leg.toe].map(over_ground)));
        let spans = tracks.each_ref().map(|[hips, ankles, _]| {
            hips.iter().zip(ankles).map(|(hip, ankle)| (ankle - hip).norm()).collect::<Vec<_>>()
        });
        let legs = [0, 1].map(|side| {
            let [hip, heel, toe] = &tracks[side];
            let reach = Some(LegReach { hip, heel, span: &spans[side], length_m: self.leg_length });
            LegTracks { toe, contact: &footholds.planted[side], min_height: &footholds.ground_m[side], reach }
        });
        let solved = pbd_cleanup::solve_directly(&Clip::new(&pelvis, legs, self.hertz)?, &Default::default());

        let (mut cleaned, riders) = (self.frames.to_vec(), self.legs.map(|leg| self.riders(leg)));
        for (frame, pose) in cleaned.chunks_exact_mut(self.parents.len()).enumerate() {
            pose.iter_mut().for_each(|point| *point += solved.pelvis[frame] - pelvis[frame]);
            for side in Side::BOTH.map(Side::index) {
                self.bend(pose, self.legs[side], &riders[side], solved.toes[side][frame] - travel[frame]);
            }
        }
        Ok(cleaned)
    }

    fn track(&self, joint: usize) -> Vec<Vec3> {
        self.frames[joint..].iter().step_by(self.parents.len()).copied().collect()
    }

    fn feet(&self) -> Result<Feet<'_>, ContactError> {
        Feet::new(
            [0, 1].map(|side| Foot { toe: &self.toes[side], heel: &self.heels[side] }),
            self.hertz,
            self.leg_length,
        )
    }

    fn footholds(&self, contacts: &Contacts) -> Result<Footholds, ContactError> {
        let feet = self.feet()?;
        Ok(Footholds::new(&feet, contacts, &contact_detect::survey(&feet, contacts)))
    }

    /// For each joint, which of the leg's four it is or rides on.
    fn riders(&self, leg: LegJoints) -> Vec<Option<usize>> {
        let mut riders: Vec<Option<usize>> = Vec::new();
        for (joint, parent) in self.parents.iter().enumerate() {
            riders.push(leg.all().iter().position(|&own| own == joint).or_else(|| riders[(*parent)?]));
        }
        riders
    }

    fn bend(&self, pose: &mut [Vec3], joints: LegJoints, riders: &[Option<usize>], target: Vec3) {
        let mut settings = LegSettings::default();
        (settings.reach.extension, settings.reach.softening_m, settings.reach.stretch) =
            (Extension::Full, 0.015 * self.leg_length, 0.0);
        let before @ [hip, knee, heel, toe] = joints.all().map(|joint| pose[joint]);
        let across = anim_math::normalize_or(pose[self.legs[0].hip] - pose[self.legs[1].hip], Vec3::x());
        let side = anim_math::normalize_or((hip - heel).cross(&(toe - heel)), across);
        let solved = ik_solvers::solve_leg(&Leg { hip, knee, heel, toe, toe_end: toe, side }, target, None, &settings);
        let after = [solved.leg.hip, solved.leg.knee, solved.leg.heel, solved.leg.toe];
        for (point, on) in pose.iter_mut().zip(riders).filter_map(|(point, on)| Some((point, (*on)?))) {
            *point = after[on] + solved.turns[on] * (*point - before[on]);
        }
    }
}
