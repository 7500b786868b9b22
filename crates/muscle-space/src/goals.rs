//! Brings hands and feet to their goals.

use anim_math::Rigid;
use ik_solvers::{Reach, ReachSettings, TwoBone, solve_two_bone};

use crate::{Limb, MusclePose, Placement, Posture, Rig};

/// How strongly each limb is drawn to its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalSettings {
    /// From 0 to 1, in the order of [`Limb::ALL`].
    pub weights: [f32; 4],
    /// The share by which a limb near full extension may lengthen, which shows less than a knee that snaps.
    pub stretch: f32,
}

impl Default for GoalSettings {
    /// Feet on, hands off, and 5% of stretch.
    fn default() -> Self {
        Self { weights: [1.0, 1.0, 0.0, 0.0], stretch: 0.05 }
    }
}

impl GoalSettings {
    /// The same weight for all four limbs.
    pub fn uniform(weight: f32, stretch: f32) -> Self {
        Self { weights: [weight; 4], stretch }
    }
}

/// Runs IK on `posture`, which is `pose` as played, towards the pose's goals. A pose without goals is left alone.
pub fn reach_goals(rig: &Rig, pose: &MusclePose, placement: Placement, settings: &GoalSettings, posture: &mut Posture) {
    // Hand goals follow the centre of mass, which solving a limb would move, so all four are read first.
    let goals = Limb::ALL.map(|limb| {
        (settings.weights[limb as usize] > 0.0).then(|| rig.goal(pose, placement, posture, limb)).flatten()
    });
    for (limb, goal) in Limb::ALL.into_iter().zip(goals) {
        if let Some(goal) = goal {
            let _ = reach(rig, posture, limb, goal, settings);
        }
    }
}

/// Brings a limb's ankle or wrist, by its weight, to `goal`, whose rotation is a turn from the T-pose.
pub fn reach(rig: &Rig, posture: &mut Posture, limb: Limb, goal: Rigid, settings: &GoalSettings) -> Reach {
    let (weight, stretch) = (settings.weights[limb as usize], settings.stretch);
    let [upper, lower, end] = limb.bones();
    let goal =
        Rigid { position: posture.position(end), rotation: posture.turn(end) }.blend(&goal, weight.clamp(0.0, 1.0));
    let [root, middle, tip] = limb.bones().map(|bone| posture.position(bone));
    let mut settings = ReachSettings::default();
    // A wide soft zone keeps a nearly straight knee from snapping, and stretch makes up the difference.
    settings.softening_m = 0.015 * rig.leg_length_m();
    settings.stretch = stretch;
    let solved = solve_two_bone(
        &TwoBone { root, middle, end: tip, hinge: posture.turn(upper) * limb.hinge() },
        goal.position,
        &settings,
    );
    posture.place(upper, root, solved.upper_turn * posture.turn(upper));
    posture.place(lower, solved.middle, solved.lower_turn * posture.turn(lower));
    rig.move_bone(posture, end, solved.end, goal.rotation);
    solved.reach
}
