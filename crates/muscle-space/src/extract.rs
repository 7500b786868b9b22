//! A posture to muscles.
//!
//! It goes down the tree building the pose that playback will give, so that each bone makes up for what was lost
//! above it.

use anim_math::lanes::{Lane, Q, V3, atan2, wrap};
use anim_math::{Quat, Rigid, Side, Vec3};

use crate::kernels::{self, Bones, Build};
use crate::{Bone, Limb, Muscle, MusclePose, PerBone, Posture, Rig, TRANSLATING_BONES};

/// Each round rolls a hinge part of the way to the plane in which its limb really bends. A nearly straight limb
/// converges slowly, and that keeps it from flipping. Five rounds match Unity.
const HINGE_ROUNDS: usize = 5;

/// A spine bone shorter than this, as a share of the scale, has no direction worth keeping.
const SHORTEST_AIMED_BONE: f32 = 0.02;

impl Rig {
    /// The muscle pose of `posture`, with its body, pelvis and goals, at the default ranges.
    pub fn extract(&self, posture: &Posture) -> MusclePose {
        let [pose] = Extraction::run(self, &posture.bones, false).into_poses();
        pose
    }

    /// As [`extract`](Self::extract), and keeps how far the spine, neck, shoulder and hip joints have translated.
    pub fn extract_with_translations(&self, posture: &Posture) -> MusclePose {
        let [pose] = Extraction::run(self, &posture.bones, true).into_poses();
        pose
    }

    /// Fingers, eyes and jaw keep the angles that have no muscle too.
    pub(crate) fn angles_of(&self, posture: &Posture) -> PerBone<[f32; 3]> {
        Extraction::run(self, &posture.bones, false).angles
    }
}

/// Of a posture in each lane.
pub(crate) struct Extraction<'a, L> {
    rig: &'a Rig,
    build: &'a Build,
    zero: L,
    source: &'a Bones<L>,
    rebuilt: Bones<L>,
    angles: PerBone<[L; 3]>,
    translations: Option<[V3<L>; TRANSLATING_BONES.len()]>,
}

impl<'a, L: Lane> Extraction<'a, L> {
    pub(crate) fn run(rig: &'a Rig, source: &'a Bones<L>, keep_translations: bool) -> Self {
        let zero = source.twists[Bone::Hips].constant(0.0);
        let mut this = Self {
            rig,
            build: &rig.build,
            zero,
            source,
            rebuilt: Bones::new(zero),
            angles: PerBone::repeat([zero; 3]),
            translations: keep_translations.then_some([V3::zero(zero); _]),
        };
        this.hips();
        Bone::SPINE[1..].iter().for_each(|&bone| this.trunk_bone(bone));
        for side in Side::BOTH {
            this.trunk_bone(Bone::LeftShoulder.on(side));
        }
        Limb::ALL.into_iter().for_each(|limb| this.limb(limb));
        for side in Side::BOTH {
            this.trunk_bone(Bone::LeftToes.on(side));
        }
        for &bone in this.build.placed.iter().filter(|&&bone| bone as usize >= Bone::BODY_COUNT) {
            this.angles[bone] =
                angles(this.joint_rotation(bone, source.turns[this.build.bones[bone].anchor], source.turns[bone]));
        }
        this
    }

    fn hips(&mut self) {
        let line = self.source.positions[Bone::LeftUpperLeg] - self.source.positions[Bone::RightUpperLeg];
        let turn = aimed(self.source.turns[Bone::Hips], self.vector(self.build.hip_axis), line);
        let to_midpoint = (self.offset(Bone::LeftUpperLeg) + self.offset(Bone::RightUpperLeg)).scaled(0.5);
        self.rebuilt.positions[Bone::Hips] = kernels::hip_midpoint(self.source) - turn.rotate(to_midpoint);
        self.rebuilt.turns[Bone::Hips] = turn;
    }

    /// A bone that is not part of a limb's hinge. It aims at the next joint where that is what shows.
    fn trunk_bone(&mut self, bone: Bone) {
        if !self.rig.has(bone) {
            self.rebuilt.turns[bone] = self.parent_turn(bone);
            return;
        }
        let position = self.place_joint(bone);
        let mut turn = self.source.turns[bone];
        if let Some(next) = self.rig.bones().next_after(bone)
            && bone != Bone::UpperChest
            && self.build.bones[next].offset.norm() >= SHORTEST_AIMED_BONE * self.build.scale
        {
            turn = aimed(turn, self.offset(next), self.source.positions[next] - position);
        }
        self.store(bone, turn);
    }

    fn limb(&mut self, limb: Limb) {
        let ([upper, lower, end], Bones { positions, turns, .. }, zero) = (limb.bones(), self.source, self.zero);
        let [upper_build, lower_build, end_build] = limb.bones().map(|bone| &self.build.bones[bone]);
        let root = self.place_joint(upper);
        let mut upper_turn = aimed(turns[upper], self.offset(lower), positions[lower] - positions[upper]);
        let lower_turn = aimed(turns[lower], self.offset(end), positions[end] - positions[lower]);
        for _ in 0..HINGE_ROUNDS {
            let off_hinge = angles(self.joint_rotation(lower, upper_turn, lower_turn))[1];
            upper_turn = upper_turn * Q::about(self.vector(upper_build.twist_axis), off_hinge);
        }
        let along =
            (upper_turn * self.rotation(lower_build.neutral)).inverse().rotate(positions[end] - positions[lower]);
        let bend = atan2(along.y, along.x);
        let lower_turn = self.turn_from(lower, upper_turn, [zero, zero, bend]);
        let reach = upper_turn.rotate(self.offset(lower)) + lower_turn.rotate(self.offset(end));
        self.store(upper, arc(reach, positions[end] - root) * upper_turn);

        // All the twist of the wrist or ankle goes into the lower bone.
        let untwisted = self.turn_from(lower, self.rebuilt.turns[upper], [zero, zero, bend]);
        let q = self.joint_rotation(end, untwisted, turns[end]);
        let axis = self.vector(end_build.neutral.inverse() * lower_build.twist_axis);
        let twist = wrap(atan2(q.v.x, axis.x * q.w + axis.cross(q.v).x) * 2.0);
        self.place_joint(lower);
        self.store_angles(lower, [twist, zero, bend]);
        self.place_joint(end);
        self.store(end, turns[end]);
    }

    fn vector(&self, vector: Vec3) -> V3<L> {
        V3::constant(self.zero, vector)
    }

    fn rotation(&self, rotation: Quat) -> Q<L> {
        Q::constant(self.zero, rotation)
    }

    fn offset(&self, bone: Bone) -> V3<L> {
        self.vector(self.build.bones[bone].offset)
    }

    fn parent_turn(&self, bone: Bone) -> Q<L> {
        self.rebuilt.turns[self.build.bones[bone].anchor]
    }

    /// Puts the bone's joint where playback will, and returns that place.
    fn place_joint(&mut self, bone: Bone) -> V3<L> {
        let (own, turn) = (&self.build.bones[bone], self.parent_turn(bone));
        let mut position = self.rebuilt.positions[own.anchor] + turn.rotate(self.offset(bone));
        if let (Some(translations), Some(index)) = (&mut self.translations, own.translation) {
            let moved = turn.inverse().rotate(self.source.positions[bone] - position);
            (translations[index], position) = (moved.scaled(self.build.scale.recip()), self.source.positions[bone]);
        }
        self.rebuilt.positions[bone] = position;
        position
    }

    fn joint_rotation(&self, bone: Bone, parent_turn: Q<L>, turn: Q<L>) -> Q<L> {
        let own = &self.build.bones[bone];
        (parent_turn * self.rotation(own.neutral)).inverse() * turn * self.rotation(own.frame)
    }

    fn turn_from(&self, bone: Bone, parent_turn: Q<L>, angles: [L; 3]) -> Q<L> {
        kernels::turn(&self.build.bones[bone], parent_turn, angles)
    }

    /// Stores the bone's angles, less those that have no muscle.
    fn store(&mut self, bone: Bone, turn: Q<L>) {
        let all = angles(self.joint_rotation(bone, self.parent_turn(bone), turn));
        self.store_angles(
            bone,
            [0, 1, 2].map(|axis| self.build.bones[bone].drives[axis].map_or(self.zero, |_| all[axis])),
        );
    }

    fn store_angles(&mut self, bone: Bone, angles: [L; 3]) {
        self.angles[bone] = angles;
        self.rebuilt.turns[bone] = self.turn_from(bone, self.parent_turn(bone), angles);
    }

    /// One for each lane.
    pub(crate) fn into_poses<const N: usize>(self) -> [MusclePose; N] {
        let (build, bones) = (self.build, &self.rebuilt);
        let (centre, rotation) = (kernels::centre_of_mass(build, bones), kernels::body_rotation(build, bones));
        let above_ankle = kernels::hip_midpoint(bones) - self.vector(Vec3::y() * build.ankle_height());
        let goals = Limb::ALL.map(|limb| {
            let end = limb.bones()[2];
            let frame = self.source.turns[end] * self.rotation(build.bones[end].frame);
            let down_to_sole = if limb.is_leg() { build.ankle_heights[limb.side().index()] } else { 0.0 };
            let point = self.source.positions[end] + frame.rotate(self.vector(Vec3::x() * down_to_sole));
            (rotation.inverse().rotate(point - centre), rotation.inverse() * frame)
        });
        let mut poses = std::array::from_fn(|lane| {
            let place = |(position, rotation): (V3<L>, Q<L>), unit: f32| Rigid {
                position: position.lane(lane) / unit,
                rotation: rotation.lane(lane),
            };
            let mut pose = MusclePose::default();
            pose.body = place((centre, rotation), build.scale);
            pose.pelvis = Some(place((above_ankle, bones.turns[Bone::Hips]), build.leg_length));
            pose.proportions = self.rig.proportions();
            pose.translations = self.translations.as_ref().map(|all| all.map(|translation| translation.lane(lane)));
            pose.goals = Some(goals.map(|goal| place(goal, build.scale)));
            pose
        });
        for &bone in &build.placed {
            for (muscle, angle) in Muscle::of(bone).into_iter().zip(self.angles[bone]) {
                let Some((muscle, value)) = muscle.map(|muscle| (muscle, muscle.value_for(angle))) else { continue };
                poses.iter_mut().enumerate().for_each(|(lane, pose)| pose.set(muscle, value.lane(lane)));
            }
        }
        poses
    }
}

/// [`Q::arc`] as a call, so that its uses share one copy of its code.
fn arc<L: Lane>(from: V3<L>, to: V3<L>) -> Q<L> {
    Q::arc(from, to)
}

/// `turn`, swung so that it takes `own` along `direction`.
fn aimed<L: Lane>(turn: Q<L>, own: V3<L>, direction: V3<L>) -> Q<L> {
    arc(turn.rotate(own), direction) * turn
}

/// The inverse of [`kernels::joint_rotation`].
fn angles<L: Lane>(Q { v: V3 { x, y, z }, w }: Q<L>) -> [L; 3] {
    // A swing of half a turn leaves the twist undecided, so it is nudged off that pole.
    let w = L::select((w * w + x * x).under(1e-6), w.constant(0.001), w);
    let n = w * w + x * x;
    [wrap(atan2(x, w) * 2.0), atan2(w * y - x * z, n) * 2.0, atan2(w * z + x * y, n) * 2.0]
}
