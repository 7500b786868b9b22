//! A motion made from footholds, a pelvis path and an upper body.

use anim_math::{FrameRate, Rigid, Side, Vec3, curve, lanes, rotation};
use anim_scene::Motion;
use anyhow::{Result, ensure};
use ik_solvers::Reach;
use muscle_space::{Bone, Limb, Muscle, MusclePose, Placement, Posture, Rig};

pub(super) const STANDING_HIPS_M: f32 = 0.955;

/// One stay of a foot on the floor. It lands on its heel, lies flat, rolls onto its toes and leaves.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Under the ankle, when the foot is flat.
    pub place: Rigid,
    pub strike_s: f32,
    pub flat_s: f32,
    pub heel_off_s: f32,
    pub toe_off_s: f32,
}

/// How a foot rolls and swings. Pitch is positive with the heel up.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub strike_pitch: f32,
    pub toe_off_pitch: f32,
    pub lift_m: f32,
}

/// Sets the upper body's muscles, and returns the midpoint of the hip joints with the pelvis's turn.
pub(super) type Body = Box<dyn Fn(f32, &mut MusclePose) -> Rigid>;

/// Where a wrist is, with the hand's turn from the T-pose.
pub(super) type Hands = Box<dyn Fn(f32, Side) -> Rigid>;

pub(super) struct Performance {
    pub name: &'static str,
    pub duration_s: f32,
    /// Each foot's stances, from before the start to after the end.
    pub stances: [Vec<Stance>; 2],
    pub stride: Stride,
    pub body: Body,
    /// Without these, the arms are as the body sets them.
    pub hands: Option<Hands>,
    /// Carries the whole body once it is posed, as through a roll.
    pub tumble: Option<fn(f32) -> Rigid>,
}

pub(super) fn sine(turns: f32) -> f32 {
    lanes::sin_cos(turns * std::f32::consts::TAU).0
}

/// Sets a muscle by the name of its left or midline form.
pub(super) fn set(pose: &mut MusclePose, name: &str, side: Side, value: f32) {
    let muscle = Muscle::from_name(name).unwrap_or_else(|| panic!("there is no muscle {name}"));
    pose.set(if side == Side::Right { muscle.mirrored().0 } else { muscle }, value);
}

impl Performance {
    pub(super) fn motion(&self, rig: &Rig) -> Result<Motion> {
        let rate = FrameRate::THIRTY;
        let (mut posture, mut misses) = (Posture::default(), Vec::new());
        let motion = Motion::record(
            self.name,
            rate,
            rate.whole_frames(self.duration_s) + 1,
            rig.skeleton(),
            |frame, joints| {
                let (time, mut pose) = (rate.time_s(frame) as f32, rig.extract(rig.stance()));
                let pelvis = (self.body)(time, &mut pose);
                let above_ankle = pelvis.position - Vec3::y() * rig.stance().position(Bone::LeftFoot).y;
                pose.pelvis = Some(Rigid { position: above_ankle / rig.leg_length_m(), ..pelvis });
                rig.play(&pose, Placement::Pelvis, &mut posture);
                let mut reach = |posture: &mut Posture, limb, goal| {
                    let reached =
                        muscle_space::reach(rig, posture, limb, goal, &muscle_space::GoalSettings::uniform(1.0, 0.0));
                    misses.extend((reached != Reach::Reached).then_some(frame));
                };
                for (side, limb) in Side::BOTH.into_iter().zip(Limb::ALL) {
                    let (flat, pitch, toes_pitch) = self.foot(side, time);
                    let sole = rig.sole(side);
                    let (pivot, turn) =
                        (if pitch > 0.0 { sole.toe } else { sole.heel() }, rotation::about(Vec3::x(), pitch));
                    let ankle =
                        flat * Rigid { position: pivot - turn * pivot - Vec3::y() * sole.heel().y, rotation: turn };
                    reach(&mut posture, limb, ankle);
                    if let Some(hands) = &self.hands {
                        reach(&mut posture, Limb::ALL[2 + side.index()], hands(time, side));
                    }
                    rig.turn_bone(
                        &mut posture,
                        Bone::LeftToes.on(side),
                        flat.rotation * rotation::about(Vec3::x(), toes_pitch),
                    );
                }
                if let Some(by) = self.tumble.map(|tumble| tumble(time)) {
                    let (position, turn) =
                        (by.point(posture.position(Bone::Hips)), by.rotation * posture.turn(Bone::Hips));
                    rig.move_bone(&mut posture, Bone::Hips, position, turn);
                }
                rig.write_local_pose(&posture, joints);
            },
        )?;
        ensure!(misses.is_empty(), "in {}, a hand or a foot is out of reach in frames {misses:?}", self.name);
        Ok(motion)
    }

    /// Where the foot would be if it were flat, its pitch, and that of its toes.
    fn foot(&self, side: Side, time: f32) -> (Rigid, f32, f32) {
        let (stances, Stride { strike_pitch, toe_off_pitch, lift_m }) = (&self.stances[side.index()], self.stride);
        let index = stances.iter().rposition(|stance| stance.strike_s <= time).unwrap_or(0);
        let stance = stances[index];
        let rolling_s = stance.toe_off_s - stance.heel_off_s;
        let Some(next) = stances.get(index + 1).filter(|_| time > stance.toe_off_s) else {
            let landing = strike_pitch * (1.0 - curve::smoothstep(stance.strike_s, stance.flat_s, time));
            return (
                stance.place,
                landing + toe_off_pitch * ((time - stance.heel_off_s).max(0.0) / rolling_s).powi(2),
                landing,
            );
        };
        let swing_s = next.strike_s - stance.toe_off_s;
        let u = (time - stance.toe_off_s) / swing_s;
        let mut place = stance.place.blend(&next.place, curve::smoothstep(0.0, 1.0, u));
        // The foot is highest early, as the knee folds.
        place.position.y += lift_m * sine(u * (1.4 - 0.4 * u) / 2.0).powi(2);
        let pitch = curve::hermite(toe_off_pitch, toe_off_pitch * swing_s / rolling_s, strike_pitch, 0.0, u);
        (place, pitch, pitch * curve::smoothstep(0.0, 0.6, u))
    }

    /// The true contacts, as a label file.
    pub(super) fn labels(&self) -> String {
        let mut text = String::from("joint,start_s,end_s\n");
        for (side, stances) in Side::BOTH.into_iter().zip(&self.stances) {
            let parts = |stance: &Stance| {
                [("Heel", stance.strike_s, stance.heel_off_s), ("Toes", stance.flat_s, stance.toe_off_s)]
            };
            for (part, start, end) in
                stances.iter().flat_map(parts).filter(|&(_, start, end)| end >= 0.0 && start <= self.duration_s)
            {
                text += &format!("{}{part},{:.4},{:.4}\n", side.name(), start.max(0.0), end.min(self.duration_s));
            }
        }
        text
    }
}

/// A foothold to one side of the path, with the toes a little out.
pub(super) fn beside(side: Side, track_m: f32, ahead_m: f32) -> Rigid {
    Rigid {
        position: Vec3::new(side.sign() * track_m, 0.0, ahead_m),
        rotation: rotation::about(Vec3::y(), 0.08 * side.sign()),
    }
}

/// Hanging arms, each swung back by `back`. An arm that swings forward bends a little more.
pub(super) fn arms(pose: &mut MusclePose, back: [f32; 2], elbow: f32) {
    for (side, back) in Side::BOTH.into_iter().zip(back) {
        set(pose, "Left Arm Down-Up", side, -0.62);
        set(pose, "Left Arm Front-Back", side, 0.26 + back);
        set(pose, "Left Arm Twist In-Out", side, 0.1 - 0.4 * back);
        set(pose, "Left Forearm Stretch", side, elbow + 0.7 * back);
        set(pose, "Left Hand Down-Up", side, -0.08);
    }
}
