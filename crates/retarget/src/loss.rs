//! What muscle space drops of a motion, joint by joint.

use std::fmt;

use anim_math::{Transform, Vec3, filter, rotation};
use anim_scene::{JointKind, Motion, Track};
use muscle_space::{Bone, Limb, Muscle, PerBone, Posture, Rig, TRANSLATING_BONES};

/// A kind of loss. The first four are Mecanim's import notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LossKind {
    /// A joint's offset in the motion is not the one in the rig.
    OffsetDiffers,
    /// An in-between joint turns. Its rotation is folded into the bones, but the distance between them is not kept.
    InBetweenAnimated,
    /// An in-between joint rests at another rotation in the motion than in the rig.
    InBetweenRestDiffers,
    /// A joint other than the hips translates.
    TranslationAnimated,
    /// A joint changes its scale. The amount is how far that moves its children, or its skin.
    ScaleAnimated,
    /// A joint that is no human bone turns.
    NoBone,
    /// A bone turns about an axis that has no muscle.
    NoMuscle,
    /// A bone's joint ends up elsewhere, from the causes above or from a knee or elbow that bends sideways.
    Displaced,
    /// An ankle is turned over by a fault of the capture, and was replaced.
    CaptureFault,
}

impl LossKind {
    /// A name for programs to read, such as "in-between-animated".
    pub fn id(self) -> &'static str {
        self.words()[0]
    }

    /// Its id, and what is said before and after the amount.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::OffsetDiffers => ["offset-differs", "is", "from its offset in the rig"],
            Self::InBetweenAnimated => ["in-between-animated", "is between bones and turns by", "(folded into them)"],
            Self::InBetweenRestDiffers => {
                ["in-between-rest-differs", "is between bones and rests", "from its pose in the rig"]
            }
            Self::TranslationAnimated => ["translation-animated", "translates by", "(dropped)"],
            Self::ScaleAnimated => ["scale-animated", "changes its scale, by", "at its end (dropped)"],
            Self::NoBone => ["no-bone", "is no human bone and turns by", "(dropped)"],
            Self::NoMuscle => ["no-muscle", "turns by", "about an axis that has no muscle (dropped)"],
            Self::Displaced => ["displaced", "ends up", "from where it was"],
            Self::CaptureFault => ["capture-fault", "is turned over by", "(a capture fault, bridged)"],
        }
    }
}

/// The size of a loss. Lengths are at the source's own size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// A distance.
    Millimetres(f32),
    /// An angle.
    Degrees(f32),
}

/// One joint's loss of one kind, at its worst.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// What was lost.
    pub kind: LossKind,
    /// The joint's name.
    pub joint: String,
    /// How much.
    pub amount: Amount,
    /// In which frame.
    pub frame: usize,
}

impl Loss {
    pub(crate) fn new(rig: &Rig, kind: LossKind, joint: usize, amount: Amount, frame: usize) -> Self {
        Self { kind, joint: rig.skeleton().name(joint).to_owned(), amount, frame }
    }

    fn size(&self) -> f32 {
        let (Amount::Millimetres(size) | Amount::Degrees(size)) = self.amount;
        size
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [_, before, after] = self.kind.words();
        let unit = if matches!(self.amount, Amount::Degrees(_)) { "°" } else { " mm" };
        write!(out, "{:?} {before} {:.0}{unit} {after}, at frame {}", self.joint, self.size(), self.frame)
    }
}

/// The greatest value so far, and its frame.
#[derive(Clone, Copy, Default)]
struct Worst {
    size: f32,
    frame: usize,
}

impl Worst {
    fn of(sizes: impl Iterator<Item = f32>) -> Self {
        let mut worst = Self::default();
        sizes.enumerate().for_each(|(frame, size)| worst.see(frame, size));
        worst
    }

    fn see(&mut self, frame: usize, size: f32) {
        if size > self.size {
            *self = Self { size, frame };
        }
    }
}

pub(crate) struct Tally<'a> {
    rig: &'a Rig,
    losses: Vec<Loss>,
    /// The bones that lack a muscle on some axis, and whose twist no neighbour takes over.
    partial: Vec<(Bone, Bone)>,
    displaced: PerBone<Worst>,
    misturned: PerBone<Worst>,
}

impl<'a> Tally<'a> {
    /// Begins with what the tracks show by themselves.
    pub(crate) fn new(rig: &'a Rig, motion: &Motion, keeps_translation: bool) -> Self {
        let is_partial =
            |bone: Bone| Muscle::of(bone).contains(&None) && Limb::ALL.iter().all(|limb| !limb.bones().contains(&bone));
        let partial = rig
            .bones()
            .mapped()
            .filter(|&(bone, _)| is_partial(bone))
            .filter_map(|(bone, _)| Some((bone, rig.bones().parent_of(bone)?)));
        let (losses, displaced, misturned) = Default::default();
        let mut tally = Self { rig, losses, partial: partial.collect(), displaced, misturned };

        let (skeleton, description) = (rig.skeleton(), rig.description());
        let mut world = description.stance.clone();
        skeleton.local_to_world(description.to_model, &mut world);
        let mut leads_to_bone = vec![false; world.len()];
        rig.bones()
            .mapped()
            .flat_map(|(_, joint)| skeleton.ancestors(joint))
            .for_each(|joint| leads_to_bone[joint] = true);
        // What moves the hips or their ancestors is travel, and is kept.
        for joint in skeleton.subtree(rig.bones()[Bone::Hips].unwrap_or(0)).into_iter().skip(1) {
            let Some(track) = motion.tracks().get(joint).filter(|_| skeleton.joints()[joint].kind == JointKind::Joint)
            else {
                continue;
            };
            if description.followers.iter().any(|follower| follower.joint == joint) {
                continue;
            }
            let bone = rig.bones().bone_of(joint);
            let unit_mm = 1000.0 * skeleton.parent(joint).map_or(1.0, |parent| world[parent].scale.amax());
            if !(keeps_translation && bone.is_some_and(|bone| TRANSLATING_BONES.contains(&bone))) {
                tally.see_translation(joint, track, unit_mm, bone.is_some() || leads_to_bone[joint]);
            }
            tally.see_scale(joint, track, &world);
            if bone.is_none() && description.twist_joints.iter().all(|twist| twist.joint != joint) {
                tally.see_rotation(joint, track, leads_to_bone[joint]);
            }
        }
        tally
    }

    fn add(&mut self, kind: LossKind, joint: usize, amount: fn(f32) -> Amount, worst: Worst) {
        let least = if matches!(amount(0.0), Amount::Degrees(_)) { 1.0 } else { self.rig.size() };
        if worst.size >= least {
            self.losses.push(Loss::new(self.rig, kind, joint, amount(worst.size), worst.frame));
        }
    }

    fn see_translation(&mut self, joint: usize, Track { translations, .. }: &Track, unit_mm: f32, places_a_bone: bool) {
        let rest = self.rig.skeleton().rest_pose()[joint].translation;
        let usual =
            Vec3::from_fn(|axis, _| filter::median(translations.iter().map(|value| value[axis])).unwrap_or(rest[axis]));
        let from_rig = (usual - self.rig.description().stance[joint].translation).norm();
        if places_a_bone {
            self.add(LossKind::OffsetDiffers, joint, Amount::Millimetres, Worst { size: unit_mm * from_rig, frame: 0 });
        }
        let worst = Worst::of(translations.iter().map(|value| unit_mm * (value - usual).norm()));
        self.add(LossKind::TranslationAnimated, joint, Amount::Millimetres, worst);
    }

    fn see_scale(&mut self, joint: usize, track: &Track, world: &[Transform]) {
        let stance = self.rig.description().stance[joint].scale;
        let children = self
            .rig
            .skeleton()
            .children(joint)
            .iter()
            .map(|&child| (world[child].translation - world[joint].translation).norm());
        let lever_mm = 1000.0 * children.fold(0.03 * self.rig.size(), f32::max);
        let worst =
            Worst::of(track.scales.iter().map(|scale| lever_mm * (scale - stance).amax() / stance.amax().max(1e-9)));
        self.add(LossKind::ScaleAnimated, joint, Amount::Millimetres, worst);
    }

    fn see_rotation(&mut self, joint: usize, Track { rotations, .. }: &Track, is_in_between: bool) {
        let usual =
            rotation::mean(rotations.iter().copied()).unwrap_or(self.rig.skeleton().rest_pose()[joint].rotation);
        let stance = self.rig.description().stance[joint].rotation;
        let from = |centre| Worst::of(rotations.iter().map(|&turn| rotation::angle_between(centre, turn).to_degrees()));
        if is_in_between {
            let size = rotation::angle_between(usual, stance).to_degrees();
            self.add(LossKind::InBetweenRestDiffers, joint, Amount::Degrees, Worst { size, frame: 0 });
            self.add(LossKind::InBetweenAnimated, joint, Amount::Degrees, from(usual));
        } else {
            self.add(LossKind::NoBone, joint, Amount::Degrees, from(stance));
        }
    }

    /// Sees what else went missing, from a frame's pose as it is played back on its own rig.
    pub(crate) fn compare(&mut self, frame: usize, source: &Posture, replayed: &Posture) {
        for (bone, _) in self.rig.bones().mapped() {
            // A finger is judged on its own hand, so that an error of the wrist is told once.
            let hand = bone.side().filter(|_| bone.is_finger()).map(|side| Bone::LeftHand.on(side));
            let place =
                |posture: &Posture| posture.position(bone) - hand.map_or(Vec3::zeros(), |hand| posture.position(hand));
            self.displaced[bone].see(frame, 1000.0 * (place(source) - place(replayed)).norm());
        }
        for &(bone, parent) in &self.partial {
            let local = |posture: &Posture| posture.turn(parent).inverse() * posture.turn(bone);
            self.misturned[bone].see(frame, rotation::angle_between(local(source), local(replayed)).to_degrees());
        }
    }

    pub(crate) fn finish(mut self, faults: Vec<Loss>) -> Vec<Loss> {
        for (bone, joint) in self.rig.bones().mapped() {
            self.add(LossKind::NoMuscle, joint, Amount::Degrees, self.misturned[bone]);
            self.add(LossKind::Displaced, joint, Amount::Millimetres, self.displaced[bone]);
        }
        self.losses.extend(faults);
        self.losses.sort_by(|a, b| b.size().total_cmp(&a.size()));
        self.losses
    }
}
