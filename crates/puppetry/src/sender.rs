//! A character as a stream of VMC.

use anim_math::{Rigid, curve};
use animator::Animator;
use muscle_space::Bone;
use rosc::OscType;

use crate::{Pose, vmc};

/// A longer time between two poses would show as a jump.
const LONGEST_STEP_S: f64 = 0.042;
/// Such a gap is bridged over so many poses, and over so many more for each second of it, up to one.
const BRIDGE_POSES: [f64; 2] = [20.0, 90.0];

/// How the last pose before a gap differs from the first after it. That fades, while the character moves on.
#[derive(Clone, Debug)]
struct Bridge {
    ends: [Pose; 2],
    /// The share of it that is left, and what each pose takes off that.
    left: f32,
    step: f32,
}

impl Bridge {
    fn apply(&self, pose: &mut Pose) {
        let (weight, [last, first]) = (curve::smoothstep(0.0, 1.0, self.left), &self.ends);
        let eased = |own: Rigid, last: Rigid, first: Rigid| {
            let rotation = last.rotation * first.rotation.inverse() * own.rotation;
            own.blend(&Rigid { position: own.position + last.position - first.position, rotation }, weight)
        };
        pose.root = eased(pose.root, last.root, first.root);
        for bone in Bone::ALL {
            if let (Some(own), Some(last), Some(first)) = (pose.bones[bone], last.bones[bone], first.bones[bone]) {
                pose.bones[bone] = Some(eased(own, last, first));
            }
        }
    }
}

/// Writes a character's poses. Where time has jumped, as after lost packets, it eases over from the last that it wrote.
#[derive(Clone, Debug, Default)]
pub struct Sender {
    /// The last pose, with the character's time.
    last: Option<(Pose, f64)>,
    bridge: Option<Bridge>,
    /// It only goes forward, whatever the character's does.
    own_time_s: f64,
}

impl Sender {
    /// The bundle of the pose that `animator` shows at `time_s`.
    pub fn datagram(&mut self, animator: &Animator, time_s: f64) -> Vec<u8> {
        let mut pose = Pose::of(animator);
        if let Some((last, last_s)) = self.last.take() {
            self.own_time_s += if time_s > last_s { time_s - last_s } else { 1.0 / 60.0 };
            if time_s <= last_s || time_s - last_s > LONGEST_STEP_S {
                let poses = BRIDGE_POSES[0] + BRIDGE_POSES[1] * (time_s - last_s).clamp(0.0, 1.0);
                self.bridge = Some(Bridge { ends: [last, pose.clone()], left: 1.0, step: poses.recip() as f32 });
            }
        }
        if let Some(bridge) = &mut self.bridge {
            bridge.left -= bridge.step;
            bridge.apply(&mut pose);
        }
        self.bridge.take_if(|bridge| bridge.left <= 0.0);
        let heading = [
            vmc::message("/VMC/Ext/OK", vec![OscType::Int(1)]),
            vmc::message("/VMC/Ext/T", vec![OscType::Float(self.own_time_s as f32)]),
        ];
        vmc::bundle(heading.into_iter().chain(vmc::messages_of(&self.last.insert((pose, time_s)).0)))
    }
}
