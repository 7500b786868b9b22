//! A node's motion as linear keys.

use anim_math::{Quat, rotation};
use anim_scene::Motion;

use crate::nodes::Node;

/// A frame is halved at most so often, which leaves 130 µs at 30 Hz for a pass through gimbal lock.
const MOST_HALVINGS: u8 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub time_s: f64,
    pub values: [f64; 3],
}

/// The keys of its translation, its rotation and its scaling.
pub(crate) fn of(node: &Node, motion: &Motion) -> [Vec<Key>; 3] {
    let (own_part, mut keys) = (node.model.own_part(), <[Vec<Key>; 3]>::default());
    let mut before: Option<(Key, Quat)> = None;
    for (frame, local) in node.frames(motion).iter().enumerate() {
        let (time_s, turn) = (motion.rate().time_s(frame), own_part(local.rotation));
        keys[0].push(Key { time_s, values: node.model.translation(local) });
        keys[2].push(Key { time_s, values: local.scale.cast().into() });
        match before {
            Some(from) => follow(node, from, (time_s, turn), MOST_HALVINGS, &mut keys[1]),
            None => keys[1].push(Key { time_s, values: node.model.angles(turn, node.resting()[1]) }),
        }
        before = keys[1].last().map(|&key| (key, turn));
    }
    keys
}

/// Adds the key of a rotation. A straight line in Euler angles is a curve, so it gets more before it wherever the line
/// would leave the shortest arc.
fn follow(node: &Node, (from, from_turn): (Key, Quat), (time_s, turn): (f64, Quat), halvings: u8, keys: &mut Vec<Key>) {
    let values = if turn == from_turn { from.values } else { node.model.angles(turn, from.values) };
    let strays = |share: f64| {
        let on_line = [0, 1, 2].map(|axis| from.values[axis] + (values[axis] - from.values[axis]) * share);
        let on_arc = rotation::slerp(from_turn, turn, share as f32);
        rotation::angle_between(node.model.turn(on_line), on_arc) > node.tolerance
    };
    // Near gimbal lock the line can cross the arc in the middle, and stray on both sides.
    if halvings == 0 || turn == from_turn || ![0.5, 0.25].into_iter().any(strays) {
        return keys.push(Key { time_s, values });
    }
    let middle = ((from.time_s + time_s) / 2.0, rotation::slerp(from_turn, turn, 0.5));
    follow(node, (from, from_turn), middle, halvings - 1, keys);
    follow(node, (keys[keys.len() - 1], middle.1), (time_s, turn), halvings - 1, keys);
}
