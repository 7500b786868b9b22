//! Art direction: a change to every pose of a character, made before its feet are planted.

use std::sync::LazyLock;

use anim_math::{HUMAN_LEG_M, Quat, Rigid, Side, Vec3, lanes, rotation};

use crate::{Axis, Bone, Limb, Muscle, MusclePose, MuscleSet, Rig};

/// Plain names for offsets: the left or middle muscles that each turns, by what share of its degrees.
const PLAIN: [(&str, &[(&str, f32)]); 7] = [
    ("arms_out", &[("Left Arm Down-Up", 1.0)]),
    ("arms_forward", &[("Left Arm Front-Back", -1.0)]),
    ("elbows_bent", &[("Left Forearm Stretch", -1.0)]),
    ("shoulders_up", &[("Left Shoulder Down-Up", 1.0), ("Left Arm Down-Up", -1.0)]),
    ("chin_up", &[("Neck Nod Down-Up", 0.5), ("Head Nod Down-Up", 0.5)]),
    ("lean_forward", &[("Spine Front-Back", -1.0)]),
    ("toes_out", &[("Left Upper Leg Twist In-Out", 1.0)]),
];
type IsFor = fn(Bone) -> bool;
/// Each gain, with the bones that it is for.
const GAINS: [(&str, IsFor); 6] = [
    ("gain", |_| true),
    ("upper_body_gain", |bone| !is_lower(bone)),
    ("lower_body_gain", is_lower),
    ("spine_gain", |bone| (Bone::Spine..=Bone::UpperChest).contains(&bone)),
    ("head_gain", |bone| (Bone::Neck..=Bone::Head).contains(&bone)),
    ("arms_gain", |bone| (Bone::LeftShoulder..=Bone::RightHand).contains(&bone)),
];
const OTHERS: [&str; 3] = ["hip_height", "stance_width", "stride"];
/// A leg is made no straighter than this share of its length, unless it was.
const STRAIGHTEST: f32 = 0.995;

fn is_lower(bone: Bone) -> bool {
    bone == Bone::Hips || (Bone::LeftUpperLeg..=Bone::RightToes).contains(&bone)
}

/// In degrees: a plain adult that stands with its arms hanging. A gain is about this pose.
static RELAXED: LazyLock<[f32; Muscle::COUNT]> = LazyLock::new(|| {
    let rig = Rig::standard();
    let mut posture = rig.stance().clone();
    for side in Side::BOTH {
        rig.turn_bone(&mut posture, Bone::LeftUpperArm.on(side), rotation::about(Vec3::z(), -1.35 * side.sign()));
    }
    let (pose, mut all) = (rig.extract(&posture), [0.0; Muscle::COUNT]);
    Muscle::all().for_each(|muscle| all[muscle.index()] = degrees(muscle, pose.get(muscle).unwrap_or(0.0)));
    all
});

fn degrees(muscle: Muscle, value: f32) -> f32 {
    value * if value < 0.0 { -muscle.default_range().min_deg } else { muscle.default_range().max_deg }
}

fn value(muscle: Muscle, degrees: f32) -> f32 {
    degrees / if degrees < 0.0 { -muscle.default_range().min_deg } else { muscle.default_range().max_deg }
}

/// Why a setting of an [`ArtDirection`] is refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DirectionError {
    #[error("it is no setting of a direction, and no muscle")]
    Unknown,
    #[error("it must be from {least} to {most}{unit}")]
    Range { least: f32, most: f32, unit: &'static str },
}

/// An offset pose, a hip height, a stance, a stride and gains. docs/guides/together.md lists the settings.
#[derive(Clone, Debug, PartialEq)]
pub struct ArtDirection {
    settings: Vec<(String, f32)>,
    /// Each muscle that changes, with its gain and its offset in degrees.
    changes: Vec<(Muscle, f32, f32)>,
    /// In leg lengths.
    hip_height: f32,
    stride: f32,
}

impl Default for ArtDirection {
    fn default() -> Self {
        Self { settings: Vec::new(), changes: Vec::new(), hip_height: 0.0, stride: 1.0 }
    }
}

impl ArtDirection {
    /// The name of every setting.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::plain_names().chain(Muscle::all().map(Muscle::name))
    }

    /// Those that are no muscle's.
    pub fn plain_names() -> impl Iterator<Item = &'static str> {
        PLAIN.map(|(name, _)| name).into_iter().chain(OTHERS).chain(GAINS.map(|(name, _)| name))
    }

    /// A setting's least value, the one that changes nothing, and its greatest, with their unit.
    pub fn range(name: &str) -> ([f32; 3], &'static str) {
        match name {
            "hip_height" | "stance_width" => ([-0.5, 0.0, 0.5], " m"),
            "stride" => ([0.25, 1.0, 2.0], ""),
            _ if name.ends_with("gain") => ([0.0, 1.0, 3.0], ""),
            _ => ([-180.0, 0.0, 180.0], "°"),
        }
    }

    /// Adds a setting to what it has: degrees, metres at human size, or a factor. Letter case doesn't count.
    pub fn add(&mut self, name: &str, amount: f32) -> Result<(), DirectionError> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_', '.'], "");
        let name = Self::names().find(|own| plain(own) == plain(name)).ok_or(DirectionError::Unknown)?;
        let gain = GAINS.iter().find(|(own, _)| *own == name);
        let ([least, _, most], unit) = Self::range(name);
        if !(least..=most).contains(&amount) {
            return Err(DirectionError::Range { least, most, unit });
        }
        match (name, gain) {
            ("hip_height", _) => self.hip_height += amount / HUMAN_LEG_M,
            ("stride", _) => self.stride *= amount,
            ("stance_width", _) => {
                let spread = lanes::atan2(amount / 2.0, HUMAN_LEG_M).to_degrees();
                self.turn_both(&[("Left Upper Leg In-Out", 1.0), ("Left Foot Twist In-Out", -1.0)], spread);
            }
            (_, Some(&(_, is_for))) => {
                let muscles = Muscle::all().filter(|muscle| muscle.bone() <= Bone::RightHand && is_for(muscle.bone()));
                muscles.for_each(|muscle| self.change(muscle).1 *= amount);
            }
            _ => match Muscle::from_name(name) {
                Some(muscle) => self.change(muscle).2 += amount,
                None => PLAIN.iter().filter(|(own, _)| *own == name).for_each(|(_, all)| self.turn_both(all, amount)),
            },
        }
        self.settings.push((name.into(), amount));
        Ok(())
    }

    /// What has been added, in order.
    pub fn settings(&self) -> &[(String, f32)] {
        &self.settings
    }

    /// It with the settings of `other` added.
    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        // They were all accepted once.
        other.settings.iter().for_each(|(name, amount)| drop(self.add(name, *amount)));
        self
    }

    /// Whether it changes nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }

    /// Whether it changes the legs or the pelvis.
    pub fn moves_legs(&self) -> bool {
        self.hip_height != 0.0 || self.stride != 1.0 || self.changes.iter().any(|(muscle, ..)| is_lower(muscle.bone()))
    }

    /// The factor on travel in the way that the character faces.
    pub fn stride(&self) -> f32 {
        self.stride
    }

    fn change(&mut self, muscle: Muscle) -> &mut (Muscle, f32, f32) {
        let index = self.changes.iter().position(|own| own.0 == muscle).unwrap_or_else(|| {
            self.changes.push((muscle, 1.0, 0.0));
            self.changes.len() - 1
        });
        &mut self.changes[index]
    }

    fn turn_both(&mut self, shares: &[(&str, f32)], degrees: f32) {
        for (left, share) in shares.iter().filter_map(|&(name, share)| Some((Muscle::from_name(name)?, share))) {
            self.change(left).2 += share * degrees;
            if left.bone().side().is_some() {
                self.change(left.mirrored().0).2 += share * degrees;
            }
        }
    }

    /// Changes a pose, all but its travel.
    pub fn apply_to(&self, pose: &mut MusclePose) {
        let mut values =
            std::array::from_fn(|index| Muscle::from_index(index).and_then(|own| pose.get(own)).unwrap_or(0.0));
        let (before, mut pelvis) = (pose.pelvis.unwrap_or_default(), pose.pelvis.unwrap_or_default());
        self.apply(&mut values, pose.muscles(), &mut pelvis);
        pose.set_all(&values, pose.muscles());
        pose.pelvis = pose.pelvis.map(|_| pelvis);
        pose.body.position.y += (pelvis.position.y - before.position.y) / pose.proportions.mass_height;
    }

    /// The same for muscles in their order, of which only the `known` change, and a pelvis. It allocates nothing.
    pub fn apply(&self, values: &mut [f32], known: MuscleSet, pelvis: &mut Rigid) {
        let played = [Limb::LeftLeg, Limb::RightLeg].map(|limb| Leg::of(limb, values, pelvis.rotation));
        for &(muscle, gain, offset) in self.changes.iter().filter(|own| known.contains(own.0)) {
            let (own, relaxed) = (&mut values[muscle.index()], RELAXED[muscle.index()]);
            *own = value(muscle, relaxed + gain * (degrees(muscle, *own) - relaxed) + offset);
        }
        if !self.moves_legs() {
            return;
        }
        let legs = [Limb::LeftLeg, Limb::RightLeg].map(|limb| Leg::of(limb, values, pelvis.rotation));
        // The hips go with the leg that reaches lowest, so a gain on the knees doesn't lift the feet off the floor.
        let lowest = |legs: &[Leg; 2]| soft_least(-legs[0].down, -legs[1].down);
        pelvis.position.y += lowest(&played) - lowest(&legs);
        let room = legs.each_ref().map(|leg| {
            let longest = STRAIGHTEST.max(libm::hypotf(leg.ahead, leg.down));
            (longest.powi(2) - (self.stride * leg.ahead).powi(2)).max(0.0).sqrt() - leg.down
        });
        let rise = self.hip_height.min(soft_least(room[0], room[1]).max(room[0].min(room[1]) - 0.005));
        pelvis.position.y += rise;
        legs.iter().for_each(|leg| leg.reach(self.stride * leg.ahead, leg.down + rise, values));
    }
}

/// The lesser, with its corner rounded over a few centimetres.
fn soft_least(a: f32, b: f32) -> f32 {
    (a + b - libm::hypotf(a - b, 0.02)) / 2.0
}

/// A leg as it is seen from the side, with a thigh and a shin of half a length each.
struct Leg {
    /// The muscles that swing the thigh, bend the knee and tip the foot.
    muscles: [Option<Muscle>; 3],
    /// From the hip to the ankle.
    ahead: f32,
    down: f32,
    bend: f32,
}

impl Leg {
    fn of(limb: Limb, values: &[f32], pelvis: Quat) -> Self {
        let muscles = limb.bones().map(|bone| Muscle::of(bone)[Axis::Z as usize]);
        let from_straight = |own: Muscle| (RELAXED[own.index()] - degrees(own, values[own.index()])).to_radians();
        let [swing, bend, _] = muscles.map(|muscle| muscle.map_or(0.0, from_straight));
        let pitch = lanes::atan2((pelvis * Vec3::z()).y, (pelvis * Vec3::y()).y);
        let (span, (sine, cosine)) = (lanes::sin_cos(bend / 2.0).1, lanes::sin_cos(pitch + swing - bend / 2.0));
        Self { muscles, ahead: span * sine, down: span * cosine, bend }
    }

    /// Takes the ankle there. The foot keeps its tilt.
    fn reach(&self, ahead: f32, down: f32, values: &mut [f32]) {
        let span = libm::hypotf(ahead, down).clamp(0.05, 1.0);
        let more_bend = 2.0 * lanes::atan2((1.0 - span * span).sqrt(), span) - self.bend.abs();
        let more_swing =
            rotation::wrap(lanes::atan2(ahead, down) - lanes::atan2(self.ahead, self.down)) + more_bend / 2.0;
        for (muscle, more) in self.muscles.into_iter().flatten().zip([-more_swing, -more_bend, more_swing - more_bend])
        {
            values[muscle.index()] = value(muscle, degrees(muscle, values[muscle.index()]) + more.to_degrees());
        }
    }
}
