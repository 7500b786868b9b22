//! The unknowns of one moment: small turns about hinges, and a move of the whole body.

use std::ops::Range;

use anim_math::nalgebra::SVector;
use anim_math::{Rigid, Side, Vec3, normalize_or, rotation};
use body_shape::surface::{BODY_BONES, Posed};
use muscle_space::{Bone, Limb, Rig};

use crate::moment::Moment;

/// The arms' unknowns come first, so that a solve of the arms alone takes only the start of a row.
pub(crate) const ARM_UNKNOWNS: usize = 18;
pub(crate) const UNKNOWNS: usize = 44;
/// The body's move along the world's axes, for a person 1.75 m tall.
pub(crate) const MOVE: usize = ARM_UNKNOWNS;

/// A value for each unknown.
pub(crate) type Offsets = SVector<f32, UNKNOWNS>;

/// How dear an offset is, for each radian or metre. The stiffest give way last.
mod stiffness {
    pub(super) const SPINE: f32 = 0.8;
    pub(super) const ROOT: f32 = 0.6;
    pub(super) const CLAVICLE: f32 = 0.35;
    pub(super) const HIP: f32 = 0.45;
    pub(super) const HEAD: f32 = 0.4;
    pub(super) const KNEE: f32 = 0.3;
    pub(super) const SHOULDER: f32 = 0.12;
    pub(super) const RISE: f32 = 0.2;
    pub(super) const ELBOW: f32 = 0.1;
    pub(super) const END: f32 = 0.15;
}

#[derive(Clone, Copy)]
enum Axis {
    /// A direction that turns with a bone.
    On(Bone, Vec3),
    /// That of a knee or an elbow.
    Bend(Limb),
    /// Along a forearm.
    Roll(Limb),
}

struct Hinge {
    bone: Bone,
    axis: Axis,
    unknown: usize,
    /// Bones that bend together each take a share of one unknown.
    share: f32,
}

pub(crate) struct Hinges {
    /// In the order of their bones.
    hinges: Vec<Hinge>,
    /// For each bone, the hinges that move it.
    chains: Vec<Vec<usize>>,
    pub stiffness: Vec<f32>,
    /// The unknown of each knee and elbow.
    pub bends: [usize; 4],
    /// The unknowns with which each limb moves its pivot.
    pub reaching: [Range<usize>; 4],
}

impl Hinges {
    pub(crate) fn new(rig: &Rig) -> Self {
        let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
        let (hinges, chains, stiffness, reaching) = Default::default();
        let mut all = Self { hinges, chains, stiffness, bends: [0; 4], reaching };
        for limb in [Limb::LeftArm, Limb::RightArm] {
            let [clavicle, _, forearm, hand] = Bone::arm(limb.side());
            all.add(rig, &[clavicle], [y, z].map(|axis| Axis::On(Bone::UpperChest, axis)), stiffness::CLAVICLE);
            all.add_limb(rig, limb, [stiffness::SHOULDER, stiffness::ELBOW]);
            all.add(rig, &[forearm, hand], [Axis::Roll(limb)], stiffness::END);
            all.add(rig, &[hand], [y, z].map(|axis| Axis::On(hand, axis)), stiffness::END);
        }
        all.stiffness.extend([stiffness::ROOT, stiffness::RISE, stiffness::ROOT]);
        let ball = |bone| [x, z, y].map(|axis| Axis::On(bone, axis));
        all.add(rig, &[Bone::Hips], ball(Bone::Hips), stiffness::ROOT);
        all.add(rig, &Bone::SPINE[1..4], ball(Bone::Spine), stiffness::SPINE);
        all.add(rig, &Bone::SPINE[4..], ball(Bone::Head), stiffness::HEAD);
        for limb in [Limb::LeftLeg, Limb::RightLeg] {
            all.add_limb(rig, limb, [stiffness::HIP, stiffness::KNEE]);
            all.add(rig, &limb.bones()[2..], ball(limb.bones()[2]), stiffness::END);
            // A straight leg can only reach further by its ankle.
            all.reaching[limb as usize].end = all.stiffness.len();
        }
        all.hinges.sort_by_key(|hinge| hinge.bone);
        let chain = |&bone: &Bone| {
            let moves_it =
                |hinge: &Hinge| std::iter::successors(Some(bone), |bone| bone.parent()).any(|own| own == hinge.bone);
            (0..all.hinges.len()).filter(|&index| moves_it(&all.hinges[index])).collect()
        };
        all.chains = Bone::ALL[..BODY_BONES].iter().map(chain).collect();
        all
    }

    /// One unknown for each axis, which those of `bones` that the rig has share.
    fn add<const N: usize>(&mut self, rig: &Rig, bones: &[Bone], axes: [Axis; N], stiffness: f32) {
        let bones = bones.iter().copied().filter(|&bone| rig.has(bone));
        let share = (bones.clone().count() as f32).recip();
        for axis in axes {
            self.hinges.extend(bones.clone().map(|bone| Hinge { bone, axis, unknown: self.stiffness.len(), share }));
            self.stiffness.push(stiffness);
        }
    }

    fn add_limb(&mut self, rig: &Rig, limb: Limb, [of_ball, of_bend]: [f32; 2]) {
        let ([upper, lower, _], first) = (limb.bones(), self.stiffness.len());
        let trunk = if limb.is_leg() { Bone::Hips } else { Bone::UpperChest };
        // Three hinges in a row lock when the middle one turns a right angle, which about the upright is rare.
        self.add(rig, &[upper], [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| Axis::On(trunk, axis)), of_ball);
        self.bends[limb as usize] = self.stiffness.len();
        self.add(rig, &[lower], [Axis::Bend(limb)], of_bend);
        self.reaching[limb as usize] = first..self.stiffness.len();
    }

    pub(crate) fn axes(&self, posed: &Posed, bend_axes: [Vec3; 4]) -> Vec<Vec3> {
        let axis = |hinge: &Hinge| match hinge.axis {
            Axis::On(bone, direction) => posed.bone(bone).rotation * direction,
            Axis::Bend(limb) => bend_axes[limb as usize],
            Axis::Roll(limb) => {
                let [_, elbow, wrist] = limb.bones().map(|bone| posed.bone(bone).position);
                normalize_or(wrist - elbow, Vec3::x() * Side::sign(limb.side()))
            }
        };
        self.hinges.iter().map(axis).collect()
    }

    /// The body of `moment` with `offsets`.
    pub(crate) fn bend<'a>(&'a self, moment: &Moment<'a>, offsets: &Offsets) -> Bent<'a> {
        let size = moment.posed.shape.size();
        let mut moves = [Rigid { position: offsets.fixed_rows(MOVE) * size, ..Rigid::default() }; BODY_BONES];
        let mut lines = Vec::with_capacity(self.hinges.len());
        let mut hinges = self.hinges.iter().zip(&moment.axes).peekable();
        for &bone in &Bone::ALL[..BODY_BONES] {
            let (mut own, joint) = (moves[bone.parent().unwrap_or(bone) as usize], moment.posed.bone(bone).position);
            let pivot = own.point(joint);
            while let Some((hinge, axis)) = hinges.next_if(|(hinge, _)| hinge.bone == bone) {
                let (axis, angle) = (own.rotation * axis, offsets[hinge.unknown] * hinge.share);
                lines.push(Line { axis: axis * hinge.share, pivot, unknown: hinge.unknown });
                if angle != 0.0 {
                    own.rotation = rotation::about(axis, angle) * own.rotation;
                    own.position = pivot - own.rotation * joint;
                }
            }
            moves[bone as usize] = own;
        }
        Bent { posed: moment.posed.moved(&moves), moves, lines, chains: &self.chains }
    }
}

/// A hinge in the world. Its axis is as long as its share.
struct Line {
    axis: Vec3,
    pivot: Vec3,
    unknown: usize,
}

/// A body with offsets, and how it would move with more.
pub(crate) struct Bent<'a> {
    pub posed: Posed<'a>,
    /// What each bone has done since it was played.
    pub moves: [Rigid; BODY_BONES],
    lines: Vec<Line>,
    chains: &'a [Vec<usize>],
}

impl Bent<'_> {
    /// Adds to `slopes` how far each unknown moves a point of `bone` along `direction`.
    #[inline]
    pub(crate) fn add_push(&self, slopes: &mut Offsets, bone: Bone, point: Vec3, direction: Vec3) {
        self.add_push_by(&self.chains[bone as usize], slopes, point, direction);
        let mut of_move = slopes.fixed_rows_mut::<3>(MOVE);
        of_move += direction * self.posed.shape.size();
    }

    /// The same for that point of the first bone, less that of the second. Hinges that move both don't part them.
    #[inline]
    pub(crate) fn add_parting(&self, slopes: &mut Offsets, bones: [Bone; 2], point: Vec3, direction: Vec3) {
        let [own, other] = bones.map(|bone| &self.chains[bone as usize]);
        let shared = own.iter().zip(other).take_while(|(own, other)| own == other).count();
        self.add_push_by(&own[shared..], slopes, point, direction);
        self.add_push_by(&other[shared..], slopes, point, -direction);
    }

    #[inline]
    fn add_push_by(&self, hinges: &[usize], slopes: &mut Offsets, point: Vec3, direction: Vec3) {
        for line in hinges.iter().map(|&hinge| &self.lines[hinge]) {
            slopes[line.unknown] += line.axis.dot(&(point - line.pivot).cross(&direction));
        }
    }

    pub(crate) fn push(&self, bone: Bone, point: Vec3, direction: Vec3) -> Offsets {
        let mut slopes = Offsets::zeros();
        self.add_push(&mut slopes, bone, point, direction);
        slopes
    }

    /// How far each unknown turns `bone` about `axis`.
    pub(crate) fn turn(&self, bone: Bone, axis: Vec3) -> Offsets {
        let mut slopes = Offsets::zeros();
        for line in self.chains[bone as usize].iter().map(|&hinge| &self.lines[hinge]) {
            slopes[line.unknown] += line.axis.dot(&axis);
        }
        slopes
    }
}

/// The mean of some slopes, each with its share.
pub(crate) fn blend(slopes: impl Iterator<Item = (Offsets, f32)>) -> Offsets {
    let weighed = slopes.map(|(slopes, share)| (slopes * share * share, share * share));
    let (sum, total) = weighed.fold((Offsets::zeros(), 1e-20), |sums, own| (sums.0 + own.0, sums.1 + own.1));
    sum / total
}
