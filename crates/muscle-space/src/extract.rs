//! A posture to muscles.
//!
//! It goes down the tree building the pose that playback will give, so that each bone makes up for what was lost
//! above it.

use anim_math::lanes::atan2;
use anim_math::{Quat, Rigid, Side, Vec3, rotation};

use crate::kernels::{self, Build};
use crate::{Bone, Limb, Muscle, MusclePose, PerBone, Posture, Rig, TRANSLATING_BONES};

/// Each round rolls a hinge part of the way to the plane in which its limb really bends. A nearly straight limb
/// converges slowly, and that keeps it from flipping. Five rounds match Unity.
const HINGE_ROUNDS: usize = 5;

/// A spine bone shorter than this, as a share of the scale, has no direction worth keeping.
const SHORTEST_AIMED_BONE: f32 = 0.02;

impl Rig {
    /// The muscle pose of `posture`, with its body, pelvis and goals, at the default ranges.
    pub fn extract(&self, posture: &Posture) -> MusclePose {
        Extraction::run(self, posture, false).into_pose()
    }

    /// As [`extract`](Self::extract), and keeps how far the spine, neck, shoulder and hip joints have translated.
    pub fn extract_with_translations(&self, posture: &Posture) -> MusclePose {
        Extraction::run(self, posture, true).into_pose()
    }

    /// Fingers, eyes and jaw keep the angles that have no muscle too.
    pub(crate) fn angles_of(&self, posture: &Posture) -> PerBone<[f32; 3]> {
        Extraction::run(self, posture, false).angles
    }
}

struct Extraction<'a> {
    rig: &'a Rig,
    build: &'a Build,
    source: &'a Posture,
    rebuilt: Posture,
    angles: PerBone<[f32; 3]>,
    translations: Option<[Vec3; TRANSLATING_BONES.len()]>,
}

impl<'a> Extraction<'a> {
    fn run(rig: &'a Rig, source: &'a Posture, keep_translations: bool) -> Self {
        let translations = keep_translations.then(Default::default);
        let mut this = Self {
            rig,
            build: &rig.build,
            source,
            rebuilt: Posture::default(),
            angles: PerBone::default(),
            translations,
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
                angles(this.joint_rotation(bone, source.turn(this.build.bones[bone].anchor), source.turn(bone)));
        }
        this
    }

    fn hips(&mut self) {
        let line = self.source.position(Bone::LeftUpperLeg) - self.source.position(Bone::RightUpperLeg);
        let turn = self.source.turn(Bone::Hips);
        let turn = rotation::arc(turn * self.build.hip_axis, line) * turn;
        let to_midpoint = (self.offset(Bone::LeftUpperLeg) + self.offset(Bone::RightUpperLeg)) / 2.0;
        self.rebuilt.place(
            Bone::Hips,
            Vec3::from(kernels::hip_midpoint(&self.source.bones)) - turn * to_midpoint,
            turn,
        );
    }

    /// A bone that is not part of a limb's hinge. It aims at the next joint where that is what shows.
    fn trunk_bone(&mut self, bone: Bone) {
        if !self.rig.has(bone) {
            return self.rebuilt.place(bone, Vec3::zeros(), self.parent_turn(bone));
        }
        let position = self.place_joint(bone);
        let mut turn = self.source.turn(bone);
        if let Some(next) = self.rig.bones().next_after(bone)
            && bone != Bone::UpperChest
            && self.offset(next).norm() >= SHORTEST_AIMED_BONE * self.build.scale
        {
            turn = rotation::arc(turn * self.offset(next), self.source.position(next) - position) * turn;
        }
        self.store(bone, turn);
    }

    fn limb(&mut self, limb: Limb) {
        let [upper, lower, end] = limb.bones();
        let (source, [upper_build, lower_build, end_build]) =
            (self.source, limb.bones().map(|bone| &self.build.bones[bone]));
        let root = self.place_joint(upper);
        let aimed = |bone, next| {
            rotation::arc(source.turn(bone) * self.offset(next), source.position(next) - source.position(bone))
                * source.turn(bone)
        };
        let (mut upper_turn, lower_turn) = (aimed(upper, lower), aimed(lower, end));
        for _ in 0..HINGE_ROUNDS {
            let off_hinge = angles(self.joint_rotation(lower, upper_turn, lower_turn))[1];
            upper_turn *= rotation::about(upper_build.frame * Vec3::x(), off_hinge);
        }
        let along = (upper_turn * lower_build.neutral).inverse() * (source.position(end) - source.position(lower));
        let bend = atan2(along.y, along.x);
        let lower_turn = self.turn_from(lower, upper_turn, [0.0, 0.0, bend]);
        let reach = upper_turn * self.offset(lower) + lower_turn * self.offset(end);
        self.store(upper, rotation::arc(reach, source.position(end) - root) * upper_turn);

        // All the twist of the wrist or ankle goes into the lower bone.
        let untwisted = self.turn_from(lower, self.rebuilt.turn(upper), [0.0, 0.0, bend]);
        let q = self.joint_rotation(end, untwisted, source.turn(end));
        let axis = end_build.neutral.inverse() * lower_build.frame * Vec3::x();
        let twist = rotation::wrap(2.0 * atan2(q.i, axis.x * q.w + axis.cross(&q.imag()).x));
        self.place_joint(lower);
        self.store_angles(lower, [twist, 0.0, bend]);
        self.place_joint(end);
        self.store(end, source.turn(end));
    }

    fn offset(&self, bone: Bone) -> Vec3 {
        self.build.bones[bone].offset
    }

    fn parent_turn(&self, bone: Bone) -> Quat {
        self.rebuilt.turn(self.build.bones[bone].anchor)
    }

    /// Puts the bone's joint where playback will, and returns that place.
    fn place_joint(&mut self, bone: Bone) -> Vec3 {
        let turn = self.parent_turn(bone);
        let mut position = self.rebuilt.position(self.build.bones[bone].anchor) + turn * self.offset(bone);
        if let (Some(translations), Some(index)) =
            (&mut self.translations, TRANSLATING_BONES.iter().position(|&other| other == bone))
        {
            translations[index] = turn.inverse() * (self.source.position(bone) - position) / self.build.scale;
            position = self.source.position(bone);
        }
        self.rebuilt.bones.positions[bone] = position.into();
        position
    }

    fn joint_rotation(&self, bone: Bone, parent_turn: Quat, turn: Quat) -> Quat {
        (parent_turn * self.build.bones[bone].neutral).inverse() * turn * self.build.bones[bone].frame
    }

    fn turn_from(&self, bone: Bone, parent_turn: Quat, angles: [f32; 3]) -> Quat {
        kernels::turn(&self.build.bones[bone], parent_turn.into(), angles).into()
    }

    /// The bone's angles, less those that have no muscle.
    fn read(&self, bone: Bone, parent_turn: Quat, turn: Quat) -> [f32; 3] {
        let all = angles(self.joint_rotation(bone, parent_turn, turn));
        [0, 1, 2].map(|axis| self.build.bones[bone].drives[axis].map_or(0.0, |_| all[axis]))
    }

    fn store(&mut self, bone: Bone, turn: Quat) {
        self.store_angles(bone, self.read(bone, self.parent_turn(bone), turn));
    }

    fn store_angles(&mut self, bone: Bone, angles: [f32; 3]) {
        self.angles[bone] = angles;
        self.rebuilt.bones.turns[bone] = self.turn_from(bone, self.parent_turn(bone), angles).into();
    }

    fn into_pose(self) -> MusclePose {
        let (build, bones) = (self.build, &self.rebuilt.bones);
        let mut pose = MusclePose::default();
        for &bone in &build.placed {
            for (muscle, angle) in Muscle::of(bone).into_iter().zip(self.angles[bone]) {
                muscle.into_iter().for_each(|muscle| pose.set(muscle, muscle.value_for(angle)));
            }
        }
        let (centre, rotation): (Vec3, Quat) =
            (self.rig.centre_of_mass(&self.rebuilt), kernels::body_rotation(build, bones).into());
        pose.body = Rigid { position: centre / build.scale, rotation };
        let above_ankle = Vec3::from(kernels::hip_midpoint(bones)) - Vec3::y() * build.ankle_height();
        pose.pelvis = Some(Rigid { position: above_ankle / build.leg_length, rotation: self.rebuilt.turn(Bone::Hips) });
        pose.proportions = self.rig.proportions();
        pose.translations = self.translations;
        pose.goals = Some(Limb::ALL.map(|limb| {
            let end = limb.bones()[2];
            let frame = self.source.turn(end) * build.bones[end].frame;
            let down_to_sole = if limb.is_leg() { build.ankle_heights[limb.side().index()] } else { 0.0 };
            let point = self.source.position(end) + frame * Vec3::x() * down_to_sole;
            Rigid {
                position: rotation.inverse() * (point - centre) / build.scale,
                rotation: rotation.inverse() * frame,
            }
        }));
        pose
    }
}

/// The inverse of [`kernels::joint_rotation`].
fn angles(q: Quat) -> [f32; 3] {
    // A swing of half a turn leaves the twist undecided, so it is nudged off that pole.
    let w = if q.w * q.w + q.i * q.i < 1e-6 { 0.001 } else { q.w };
    let n = w * w + q.i * q.i;
    [rotation::wrap(2.0 * atan2(q.i, w)), 2.0 * atan2(w * q.j - q.i * q.k, n), 2.0 * atan2(w * q.k + q.i * q.j, n)]
}
