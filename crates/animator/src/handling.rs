//! How the upper body handles a weapon or a tool.

use anim_math::{Quat, Rigid, Vec3, curve, rotation};
use muscle_space::{Bone, GoalSettings, Limb, Posture, Rig};
use skill_layers::Value;

const SPINE: [Bone; 3] = [Bone::Spine, Bone::Chest, Bone::UpperChest];
/// Between these angles to its target, an aim lets go. A spine turns no further.
const LETS_GO: (f32, f32) = (1.7, 2.9);
/// Between these turns of the hips, a steady upper body lets go.
const TUMBLES: (f32, f32) = (1.0, 2.4);
/// A hand lets go of a grip that is further from its shoulder than this, in arm lengths.
const OUT_OF_REACH: (f32, f32) = (1.05, 1.25);
/// A turn of the spine moves the bone that aims, so the last joint tries so many more times.
const RETRIES: usize = 4;

/// An axis of a bone that points at a target. The spine does the turning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The chest, the head, or a bone of an arm.
    pub bone: Bone,
    /// As it lies in the T-pose, where +X is to the left and +Z is ahead.
    pub axis: Vec3,
    /// In the world.
    pub target: Vec3,
    /// How much of the way it turns, from 0 to 1.
    pub weight: f32,
}

impl Aim {
    /// At full weight. An arm aims along itself, and any other bone ahead.
    pub fn new(bone: Bone, target: Vec3) -> Self {
        let axis = bone.side().filter(|_| bone >= Bone::LeftShoulder).map_or(Vec3::z(), |side| Vec3::x() * side.sign());
        Self { bone, axis, target, weight: 1.0 }
    }
}

/// A wrist that stays at a place on another bone, as the second hand does on a weapon. It lets go of a place that
/// is out of its reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grip {
    /// The arm that reaches.
    pub limb: Limb,
    /// The bone that it holds on to.
    pub on: Bone,
    /// From that bone's joint, in metres and in the axes of the T-pose.
    pub offset: Vec3,
    /// How much of the way it goes, from 0 to 1.
    pub weight: f32,
}

impl Grip {
    /// At full weight.
    pub fn new(limb: Limb, on: Bone, offset: Vec3) -> Self {
        Self { limb, on, offset, weight: 1.0 }
    }
}

/// The skill that aims and grips. Both are done after the blend, in that order, and within the same tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Handling {
    /// What it points, and where.
    pub aim: Option<Aim>,
    /// Where its second hand is.
    pub grip: Option<Grip>,
    /// From 0 to 1, how far the upper body keeps the angles that its own clip has in model space, however the hips sway.
    /// For this, the same skill must play that clip, and then [write](crate::BodyDofs::handle) the handling.
    pub steadiness: f32,
    /// That clip's hips.
    pub(crate) hips: Quat,
}

/// The weight of a blend, and the share of the second side in its other parts. Two that are of different bones can't be
/// mixed, so one lets go before the other takes hold.
fn shares(own: f32, other: f32, weight: f32, are_alike: bool) -> (f32, f32) {
    let (own, other) = (own * (1.0 - weight), other * weight);
    if are_alike {
        (own + other, other / (own + other).max(1e-9))
    } else {
        ((own - other).abs(), f32::from(other > own))
    }
}

impl Value for Handling {
    fn blend(&mut self, other: &Self, weight: f32) {
        if let Some(unused) = self.aim.or(other.aim).map(|aim| Aim { weight: 0.0, ..aim }) {
            let [own, other] = [self.aim, other.aim].map(|aim| aim.unwrap_or(unused));
            let (weight, share) = shares(own.weight, other.weight, weight, own.bone == other.bone);
            let (axis, target) = (own.axis.lerp(&other.axis, share), own.target.lerp(&other.target, share));
            self.aim = Some(Aim { axis, target, weight, ..if share > 0.5 { other } else { own } });
        }
        if let Some(unused) = self.grip.or(other.grip).map(|grip| Grip { weight: 0.0, ..grip }) {
            let [own, other] = [self.grip, other.grip].map(|grip| grip.unwrap_or(unused));
            let (weight, share) =
                shares(own.weight, other.weight, weight, (own.limb, own.on) == (other.limb, other.on));
            let offset = own.offset.lerp(&other.offset, share);
            self.grip = Some(Grip { offset, weight, ..if share > 0.5 { other } else { own } });
        }
        let (steadiness, share) = shares(self.steadiness, other.steadiness, weight, true);
        self.steadiness = steadiness;
        self.hips.blend(&other.hips, share);
    }

    /// An inertialized start fades it instead.
    fn add_change(&mut self, _: &Self, to: &Self, factor: f32) {
        self.blend(to, factor.clamp(0.0, 1.0));
    }

    fn add_momentum(&mut self, _: &Self, _: &Self, _: f32) {}
}

impl Handling {
    /// Steadies the upper body and aims it. It returns how much of the spine the aim has taken. `hips` is the blend's
    /// turn, which the spine stands on even where wide hips roll less.
    pub(crate) fn turn_spine(&self, rig: &Rig, root: Rigid, hips: Quat, posture: &mut Posture) -> f32 {
        if self.steadiness > 0.0 {
            let sway = rotation::to_vector(self.hips * hips.inverse());
            // In a roll the hips go right round, and the trunk must go with them.
            let sway = sway * self.steadiness.min(1.0) * (1.0 - curve::smoothstep(TUMBLES.0, TUMBLES.1, sway.norm()));
            let count = spine(rig).count() as f32;
            for bone in spine(rig) {
                rig.turn_bone(posture, bone, rotation::from_vector(sway / count) * posture.turn(bone));
            }
        }
        let is_usable =
            |aim: &Aim| aim.weight > 0.0 && rig.has(aim.bone) && anim_math::is_finite(&(aim.target + aim.axis));
        let Some(Aim { bone, axis, target, weight }) = self.aim.filter(is_usable) else { return 0.0 };
        let ray = |posture: &Posture| (posture.position(bone), posture.turn(bone) * axis);
        let Some(last) = spine(rig).last() else { return 0.0 };

        // Part of the way is all the way to a point between.
        let ((origin, direction), target) = (ray(posture), root.inverse().point(target));
        let turn = rotation::to_vector(rotation::arc(direction, target - origin));
        let weight = weight.min(1.0) * (1.0 - curve::smoothstep(LETS_GO.0, LETS_GO.1, turn.norm()));
        // A target within arm's length can't be pointed at, so it counts as further off.
        let distance_m = (target - origin).norm().max(2.0 * rig.size());
        let target =
            origin + rotation::from_vector(turn * weight) * anim_math::normalize_or(direction, Vec3::z()) * distance_m;

        let count = spine(rig).count();
        for (index, joint) in spine(rig).chain([last; RETRIES]).enumerate() {
            let ((origin, direction), pivot) = (ray(posture), posture.position(joint));
            let on_ray = origin + anim_math::normalize_or(direction, Vec3::z()) * (target - origin).norm();
            let left = rotation::to_vector(rotation::arc(on_ray - pivot, target - pivot));
            let share = left / count.saturating_sub(index).max(1) as f32;
            rig.turn_bone(posture, joint, rotation::from_vector(share) * posture.turn(joint));
        }
        weight
    }

    pub(crate) fn take_hold(&self, rig: &Rig, stretch: f32, posture: &mut Posture) {
        let is_usable = |grip: &Grip| grip.weight > 0.0 && rig.has(grip.on) && anim_math::is_finite(&grip.offset);
        let Some(Grip { limb, on, offset, weight }) = self.grip.filter(is_usable) else { return };
        let goal = Rigid {
            position: posture.position(on) + posture.turn(on) * offset,
            rotation: posture.turn(limb.bones()[2]),
        };
        // A straight arm that points at what it can't reach would go through the chest.
        let [shoulder, elbow, wrist] = limb.bones().map(|bone| posture.position(bone));
        let arm_m = (elbow - shoulder).norm() + (wrist - elbow).norm();
        let slip = curve::smoothstep(OUT_OF_REACH.0, OUT_OF_REACH.1, (goal.position - shoulder).norm() / arm_m);
        let _ = muscle_space::reach(rig, posture, limb, goal, &GoalSettings::uniform(weight * (1.0 - slip), stretch));
    }
}

fn spine(rig: &Rig) -> impl Iterator<Item = Bone> {
    SPINE.into_iter().filter(|&bone| rig.has(bone))
}
