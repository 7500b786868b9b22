//! A leg in its shoe, and how it is stood on a target. There is one leg in each lane.
#![allow(missing_debug_implementations, reason = "lanes have none")]

use anim_math::lanes::{self, Lane, Q, V3};
use anim_math::{Quat, Side, Vec3, normalize_or};
use ik_solvers::LegSettings;
use ik_solvers::kernels::{self, LegLanes, SolvedLeg, Underfoot};
use muscle_space::Bone;
use muscle_space::kernels::Bones;

use crate::Shoe;
use crate::clearing::Clearing;

/// Thigh, shin, foot and toes, in model space.
pub struct LegPose<L> {
    /// Where each one's joint is.
    pub positions: [V3<L>; 4],
    /// Each one's turn since the T-pose.
    pub turns: [Q<L>; 4],
}

impl<L: Lane> LegPose<L> {
    /// One side's leg.
    #[inline(always)]
    pub fn of(bones: &Bones<L>, side: Side) -> Self {
        let ([thigh, shin, foot, toes], Bones { positions, turns, .. }) = (Bone::leg(side), bones);
        Self {
            positions: [positions[thigh], positions[shin], positions[foot], positions[toes]],
            turns: [turns[thigh], turns[shin], turns[foot], turns[toes]],
        }
    }

    /// Goes `strength` of the way to `moved`.
    #[inline(always)]
    pub fn follow(&mut self, moved: &MovedLeg<L>, strength: L) {
        for (joint, mut turn) in moved.turns.into_iter().enumerate() {
            if L::any(strength.under(1.0)) {
                turn = Q::identity(strength).nlerp(turn, strength);
            }
            self.positions[joint] = self.positions[joint].mix(moved.positions[joint], strength);
            self.turns[joint] = turn * self.turns[joint];
        }
    }
}

/// A leg that has been stood somewhere.
pub struct MovedLeg<L> {
    /// Hip, knee, ankle and pivot.
    pub positions: [V3<L>; 4],
    /// The turn that each has gained.
    pub turns: [Q<L>; 4],
}

impl<L: Lane> From<SolvedLeg<L>> for MovedLeg<L> {
    #[inline(always)]
    fn from(SolvedLeg { leg, turns, .. }: SolvedLeg<L>) -> Self {
        Self { positions: [leg.hip, leg.knee, leg.ankle, leg.toe], turns }
    }
}

/// The ground under a target, in the leg's space.
pub struct GroundLanes<L> {
    /// Its height.
    pub height: L,
    /// Its unit normal.
    pub normal: V3<L>,
}

/// The turns about the pivot that take a shoe clear of the floor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cleared {
    /// Added to the foot.
    pub foot: Quat,
    /// Added to the toes.
    pub toes: Quat,
}

/// A posed leg, with its pivot and its tip.
pub struct ShodLeg<L> {
    joints: LegLanes<L>,
    pivot_height: L,
}

impl<L: Lane> ShodLeg<L> {
    /// `shoe` gives each lane's.
    #[inline(always)]
    pub fn new<'a>(pose: &LegPose<L>, shoe: impl Fn(usize) -> &'a Shoe) -> Self {
        let ([hip, knee, ankle, toe_joint], [thigh, _, foot, toes]) = (pose.positions, pose.turns);
        let lanes = hip.x;
        let has_toes = lanes.gather_mask(|lane| shoe(lane).has_toes);
        let stand_in = ankle + foot.rotate(V3::gather(lanes, |lane| shoe(lane).ankle_to_pivot));
        let pivot = V3::select(has_toes, toe_joint, stand_in);
        let ahead = Q::select(has_toes, toes, foot).rotate(V3::constant(lanes, Vec3::z()));
        let tip = pivot + ahead * lanes.gather(|lane| shoe(lane).pivot_to_tip_m);
        let hinge = thigh.rotate(V3::constant(lanes, Vec3::x()));
        let pivot_height = lanes.gather(|lane| shoe(lane).pivot_height_m);
        Self { joints: LegLanes { hip, knee, ankle, toe: pivot, toe_end: tip, hinge }, pivot_height }
    }

    /// The point that a planted foot holds still.
    #[inline(always)]
    pub fn pivot(&self) -> V3<L> {
        self.joints.toe
    }

    /// How high the pivot is when the foot stands flat.
    #[inline(always)]
    pub fn pivot_height(&self) -> L {
        self.pivot_height
    }

    /// Brings the pivot to `target`, with the foot tilted to `ground` and all of its shoe kept above it. `pose` and
    /// `shoe` are those that it was made from.
    #[inline(always)]
    pub fn stand_on<'a>(
        &self,
        pose: &LegPose<L>,
        shoe: impl Fn(usize) -> &'a Shoe,
        target: V3<L>,
        ground: &GroundLanes<L>,
        settings: &LegSettings,
    ) -> MovedLeg<L> {
        let lanes = ground.height;
        let room = (target.y - ground.height).greater(self.pivot_height);
        let LegLanes { knee, ankle, toe, .. } = self.joints;
        let kneels = lanes::smoothstep(-0.7, -0.4, (toe.y - knee.y - room) / (ankle - knee).length().at_least(1e-4));
        // A slope is nearer square on than straight down. A foot in the air keeps as much again to spare, since its
        // floor there is only the line of its plan.
        let square_room = room - (room - self.pivot_height) * (-ground.normal.y * ground.normal.y + 1.0);
        let Clearing { foot, toes, lift, turns } = lanes.in_own_frame(
            #[inline(always)]
            || Clearing::new(&shoe, pose.turns[2], pose.turns[3], square_room, kneels),
        );
        let target = target.with_y(ground.height + room + lift);
        let underfoot = Underfoot { height: ground.height, normal: ground.normal, clearance: None };
        let mut moved: MovedLeg<L> = lanes.in_own_frame(
            #[inline(always)]
            || kernels::leg(&self.joints, turns.then_some(foot), target, &underfoot, settings).into(),
        );
        if turns {
            moved.turns[3] = moved.turns[3] * toes;
        }
        moved
    }
}

impl ShodLeg<f32> {
    /// A leg in a [bare](Shoe::BARE) shoe, from its hip, knee, ankle and toe. It bends in the plane of its foot, or
    /// about the body's `left` where the foot shows none.
    pub fn of_points(points: [Vec3; 4], left: Vec3) -> Self {
        let [hip, _, ankle, toe] = points;
        let hinge = normalize_or((hip - ankle).cross(&(toe - ankle)), left).into();
        let [hip, knee, ankle, toe] = points.map(V3::from);
        Self { joints: LegLanes { hip, knee, ankle, toe, toe_end: toe, hinge }, pivot_height: 0.0 }
    }

    /// The same leg, moved as a whole.
    #[must_use]
    pub fn shifted(mut self, shift: Vec3) -> Self {
        let LegLanes { hip, knee, ankle, toe, toe_end, .. } = &mut self.joints;
        [hip, knee, ankle, toe, toe_end].into_iter().for_each(|point| *point = *point + shift.into());
        self
    }

    /// Brings the pivot to `target`, with a shoe whose way of clearing the floor is already known.
    pub fn stand_cleared(&self, target: Vec3, cleared: Cleared, settings: &LegSettings) -> MovedLeg<f32> {
        let foot = Some(cleared.foot.into());
        let mut moved =
            MovedLeg::from(kernels::leg(&self.joints, foot, target.into(), &Underfoot::none(0.0), settings));
        moved.turns[3] = cleared.toes.into();
        moved
    }
}
