//! The skill that plays a stream.

use std::sync::Arc;

use anim_math::{HUMAN_LEG_M, Rigid, Side, Vec3, horizontal, rotation};
use animator::{BodyDofs, BodySkill, Context, WholePose};
use muscle_space::{Bone, MusclePose, Posture};

use crate::Pose;
use crate::body::Body;
use crate::footing::Footing;

/// A bone that moves faster than its limit, in leg lengths a second, was not moved by a body.
const FASTEST: [(Bone, f32); 6] = [
    (Bone::Hips, 12.0),
    (Bone::Head, 14.0),
    (Bone::LeftFoot, 30.0),
    (Bone::RightFoot, 30.0),
    (Bone::LeftHand, 30.0),
    (Bone::RightHand, 30.0),
];
/// Poses may come in bursts, so no speed is measured over less than this.
const SHORTEST_STEP_S: f32 = 1.0 / 60.0;
/// The hips of a body that is upside down have no heading, so the root turns no faster than this, in radians a second.
const QUICKEST_TURN: f32 = 12.0;
/// A character that is elsewhere closes on the performer's place at this rate, and at most at these speeds, in leg
/// lengths and radians a second.
const CLOSING_RATE: f32 = 4.0;
const CLOSING_SPEEDS: (f32, f32) = (0.4, 1.5);

/// One pose, in a form that fits any body.
#[derive(Clone, Debug, Default)]
struct Moment {
    /// Relative to the root.
    pose: MusclePose,
    /// The root, in leg lengths.
    position: Vec3,
    heading: f32,
    contacts: [[f32; 2]; 2],
}

/// The performer's body, and where it last was.
#[derive(Clone, Debug)]
struct Tracked {
    body: Arc<Body>,
    footing: Footing,
    /// The bones of [`FASTEST`], in leg lengths.
    ends: [Vec3; FASTEST.len()],
}

/// A skill that plays the poses that it is given, on any rig and with contacts for the foot lock.
#[derive(Clone, Debug, Default)]
pub struct Performer {
    tracked: Option<Tracked>,
    /// It goes from one to the other in `step_s`, of which `elapsed_s` have passed.
    from: Moment,
    to: Moment,
    step_s: f64,
    elapsed_s: f64,
}

impl Performer {
    /// Gives it the pose to be in once `step_s` have passed, or without that, at once.
    ///
    /// It returns whether that is a cut, as at the start of a stream or when a tracker slips. Then activate the skill,
    /// so that it fades in from what shows.
    #[must_use]
    pub fn follow(&mut self, pose: &Pose, step_s: Option<f64>) -> bool {
        let before = self.tracked.take();
        let known = before.as_ref().map(|before| before.body.clone()).filter(|body| body.fits(pose));
        let body = known.unwrap_or_else(|| Body::new(pose).into());
        let (rig, posture) = (&body.rig, body.posture(pose));
        let ends = FASTEST.map(|(bone, _)| posture.position(bone) / rig.leg_length_m());
        let points = Side::BOTH.map(|side| rig.contact_points(&posture, side).map(|point| point / rig.size()));

        self.step_s = step_s.filter(|&step_s| step_s > 0.0).unwrap_or(0.0);
        self.elapsed_s = 0.0;
        let step_s = self.step_s as f32;
        let is_reached = |before: &Tracked| {
            let moved = |end: usize| (ends[end] - before.ends[end]).norm() / step_s.max(SHORTEST_STEP_S);
            step_s > 0.0 && FASTEST.iter().enumerate().all(|(end, &(_, fastest))| moved(end) < fastest)
        };
        let before = before.filter(is_reached);
        let is_cut = before.is_none();
        let mut footing = before.map_or_else(|| Footing::new(points), |before| before.footing);
        let contacts = if is_cut { Default::default() } else { footing.follow(points, step_s) };

        let mut heading = rotation::heading(posture.turn(Bone::Hips));
        if !is_cut {
            let most = QUICKEST_TURN * step_s;
            self.to.heading = rotation::wrap(self.to.heading);
            heading = self.to.heading + rotation::wrap(heading - self.to.heading).clamp(-most, most);
        }
        let mut next = Moment { contacts, ..Moment::new(&body, &posture, heading, footing.floor_m) };
        if is_cut {
            self.from = next.clone();
        } else {
            keep_twists(&mut next.pose, &self.to.pose);
            self.from = std::mem::take(&mut self.to);
            self.from.pose.unwrap_twists(&next.pose);
        }
        self.to = next;
        self.tracked = Some(Tracked { body, footing, ends });
        is_cut
    }

    /// Where the last pose puts the root of a character with these legs, and its heading there.
    pub fn place(&self, leg_length_m: f32) -> (Vec3, f32) {
        (self.to.position * leg_length_m, self.to.heading)
    }
}

/// Lets a twist go somewhat past half a turn, so that it doesn't flip back and forth there, and yet never winds up.
fn keep_twists(pose: &mut MusclePose, before: &MusclePose) {
    let mut unwrapped = pose.clone();
    unwrapped.unwrap_twists(before);
    for muscle in pose.muscles().iter() {
        if let Some((value, turn)) = unwrapped.get(muscle).zip(muscle.whole_turn())
            && value.abs() < 0.75 * turn.abs()
        {
            pose.set(muscle, value);
        }
    }
}

impl Moment {
    /// `floor_m` is at human size.
    fn new(body: &Body, posture: &Posture, heading: f32, floor_m: f32) -> Self {
        let mut pose = body.rig.extract(posture);
        let position = horizontal(pose.pelvis.unwrap_or_default().position);
        let root = Rigid {
            position: position + Vec3::y() * floor_m / HUMAN_LEG_M,
            rotation: rotation::about(Vec3::y(), heading),
        };
        pose.carry(root.inverse());
        Self { pose, position, heading, contacts: Default::default() }
    }

    fn blend(&self, other: &Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let mut pose = other.pose.clone();
        for muscle in pose.muscles().iter() {
            let to = other.pose.get(muscle).unwrap_or_default();
            pose.set(muscle, mix(self.pose.get(muscle).unwrap_or(to), to));
        }
        pose.pelvis = self.pose.pelvis.zip(other.pose.pelvis).map(|(from, to)| from.blend(&to, weight));
        Self {
            pose,
            position: self.position.lerp(&other.position, weight),
            heading: mix(self.heading, other.heading),
            contacts: [0, 1].map(|side| [0, 1].map(|part| mix(self.contacts[side][part], other.contacts[side][part]))),
        }
    }
}

impl BodySkill for Performer {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        if self.tracked.is_none() {
            return;
        }
        let share = |time_s: f64| if time_s < self.step_s { (time_s / self.step_s) as f32 } else { 1.0 };
        let (was, is) = (share(self.elapsed_s), share(self.elapsed_s + context.dt_s()));
        self.elapsed_s += context.dt_s();
        let (before, now) = (self.from.blend(&self.to, was), self.from.blend(&self.to, is));

        let (root, leg_length_m) = (body.root(context), body.leg_length_m());
        let per_second = (context.dt_s() as f32).max(1e-4).recip();
        let closing = CLOSING_RATE.min(per_second);
        let behind = (before.position - horizontal(root.position) / leg_length_m) * closing;
        let left_to_turn = rotation::wrap(before.heading - rotation::heading(root.rotation)) * closing;
        let travel = rotation::about(Vec3::y(), -before.heading) * (self.to.position - self.from.position);

        let mut whole = WholePose::default();
        whole.pose = now.pose;
        whole.contacts = now.contacts;
        whole.velocity_m_s = (travel * (is - was) * per_second
            + root.rotation.inverse() * behind.cap_magnitude(CLOSING_SPEEDS.0))
            * leg_length_m;
        whole.turn_rate =
            (now.heading - before.heading) * per_second + left_to_turn.clamp(-CLOSING_SPEEDS.1, CLOSING_SPEEDS.1);
        body.set_pose(context, &whole);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
