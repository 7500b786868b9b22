//! A character as a stream of VMC.

use anim_math::curve;
use animator::Animator;
use muscle_space::Bone;
use rosc::OscType;

use crate::{Pose, vmc};

/// A longer time between two poses would show as a jump.
const LONGEST_STEP_S: f64 = 0.042;
/// Such a gap is bridged over so many poses.
const BRIDGE_POSES: u8 = 20;

/// Writes a character's poses. Where time has jumped, as after lost packets, it eases over from the last that it wrote.
#[derive(Clone, Debug, Default)]
pub struct Sender {
    /// The last pose, with the character's time.
    last: Option<(Pose, f64)>,
    /// The pose that it eases over from, and for how many more.
    bridge: Option<(Pose, u8)>,
    /// It only goes forward, whatever the character's does.
    own_time_s: f64,
}

impl Sender {
    /// The bundle of the pose that `animator` shows at `time_s`.
    pub fn datagram(&mut self, animator: &Animator, time_s: f64) -> Vec<u8> {
        let mut pose = Pose::of(animator);
        if let Some((last, last_s)) = self.last.take() {
            self.own_time_s += if time_s > last_s { time_s - last_s } else { 1.0 / 60.0 };
            if !(0.0..LONGEST_STEP_S).contains(&(time_s - last_s)) {
                self.bridge = Some((last, BRIDGE_POSES));
            }
        }
        if let Some((from, left)) = &mut self.bridge {
            *left -= 1;
            let weight = curve::smoothstep(0.0, BRIDGE_POSES.into(), (*left).into());
            pose.root = pose.root.blend(&from.root, weight);
            for bone in Bone::ALL {
                pose.bones[bone] = pose.bones[bone].map(|own| own.blend(&from.bones[bone].unwrap_or(own), weight));
            }
        }
        self.bridge.take_if(|(_, left)| *left == 0);
        let heading = [
            vmc::message("/VMC/Ext/OK", vec![OscType::Int(1)]),
            vmc::message("/VMC/Ext/T", vec![OscType::Float(self.own_time_s as f32)]),
        ];
        vmc::bundle(heading.into_iter().chain(vmc::messages_of(&self.last.insert((pose, time_s)).0)))
    }
}
