//! A node's motion as keys.
//!
//! Unreal samples a take at the least common multiple of its curves' keys a second. So a curve has one key, or one for
//! each frame, or a whole multiple of that, unless few keys were asked for.

use anim_math::{FrameRate, Quat, Transform, rotation};
use anim_scene::curves as fitted;

use crate::nodes::Node;
use crate::record::Record;

/// A frame is halved at most so often, which leaves 130 µs at 30 Hz for a pass through gimbal lock.
const MOST_HALVINGS: u8 = 8;
const TICKS_A_SECOND: f64 = 46_186_158_000.0;
const LINEAR: i32 = 0x4;
/// Cubic, with tangents that are given, and broken.
const CUBIC: i32 = 0xc08;
/// A third on each side, as two numbers of 16 bits.
const USUAL_TANGENT_WEIGHTS: u32 = 0x0d05_0d05;

pub(crate) fn ticks(time_s: f64) -> i64 {
    (time_s * TICKS_A_SECOND).round() as i64
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    time_s: f64,
    pub values: [f64; 3],
    /// For the way here from the key before, if that is curved: the slopes at its two ends, over its whole length.
    slopes: Option<[[f64; 3]; 2]>,
}

impl Key {
    /// The values and the slopes `share` of the way here `from` the key before.
    fn on_way(&self, from: &Self, share: f64) -> [[f64; 3]; 2] {
        let change = [0, 1, 2].map(|axis| self.values[axis] - from.values[axis]);
        let [start, end] = self.slopes.unwrap_or([change; 2]);
        let square = [0, 1, 2].map(|axis| 3.0 * change[axis] - 2.0 * start[axis] - end[axis]);
        let cube = [0, 1, 2].map(|axis| start[axis] + end[axis] - 2.0 * change[axis]);
        [
            [0, 1, 2]
                .map(|axis| from.values[axis] + share * (start[axis] + share * (square[axis] + share * cube[axis]))),
            [0, 1, 2].map(|axis| start[axis] + share * (2.0 * square[axis] + 3.0 * share * cube[axis])),
        ]
    }

    /// Two keys that go the same way here `from` the key before.
    fn halved(&self, from: &Self) -> [Self; 2] {
        let [values, slope] = self.on_way(from, 0.5);
        let half = |ends: [[f64; 3]; 2]| ends.map(|slopes| slopes.map(|slope| slope / 2.0));
        let middle = Self {
            time_s: (from.time_s + self.time_s) / 2.0,
            values,
            slopes: self.slopes.map(|[start, _]| half([start, slope])),
        };
        [middle, Self { slopes: self.slopes.map(|[_, end]| half([slope, end])), ..*self }]
    }
}

/// A linear key for each frame.
pub(crate) fn straight(rate: FrameRate, values: impl Iterator<Item = [f64; 3]>) -> Vec<Key> {
    values.enumerate().map(|(frame, values)| Key { time_s: rate.time_s(frame), values, slopes: None }).collect()
}

/// A node's angles in each frame, as [`of_rotation`] has them.
pub(crate) fn angles_by_frame(node: &Node, resting: [f64; 3], turns: &[Quat]) -> Vec<[f64; 3]> {
    let own_part = node.model.own_part();
    let mut keys = straight(FrameRate::THIRTY, std::iter::once(node.model.angles(own_part(turns[0]), resting)));
    let mut angles = vec![keys[0].values];
    for pair in turns.windows(2) {
        follow(node, [pair[0], pair[1]].map(&own_part), 0.0, MOST_HALVINGS, &mut keys);
        angles.push(keys[keys.len() - 1].values);
    }
    angles
}

/// The keys of a fitted curve, which lasts `frames`. `turning` is its node, if it is a rotation.
pub(crate) fn of_fitted(curve: &[fitted::Key], turning: Option<&Node>, rate: FrameRate, frames: usize) -> Vec<Key> {
    let triple = |values: fitted::Values| -> [f64; 3] { values.xyz().cast().into() };
    let mut keys = straight(rate, std::iter::once(triple(curve[0].values)));
    for (from, to) in curve.iter().zip(&curve[1..]) {
        let (span, time_s, values) = (to.frame - from.frame, rate.time_s(to.frame), triple(to.values));
        match turning.filter(|_| span == 1) {
            // Gimbal lock is passed within one frame.
            Some(node) => {
                let turns = [triple(from.values), values].map(|angles| node.model.turn(angles));
                follow(node, turns, time_s, MOST_HALVINGS, &mut keys);
                keys.last_mut().into_iter().for_each(|last| last.values = values);
            }
            None => {
                let slopes = [from.slopes[1], to.slopes[0]].map(|slope| triple(slope * span as f32));
                keys.push(Key { time_s, values, slopes: Some(slopes) });
            }
        }
    }
    keys.extend((curve.len() == 1).then_some(Key { time_s: rate.time_s(frames - 1), ..keys[0] }));
    keys
}

/// The keys of a node's `Lcl Rotation`, which begin near the angles `resting`.
pub(crate) fn of_rotation(
    node: &Node,
    resting: [f64; 3],
    rate: FrameRate,
    frames: impl Iterator<Item = Transform>,
) -> Vec<Key> {
    let own_part = node.model.own_part();
    let turns = Vec::from_iter(frames.map(|local| own_part(local.rotation)));
    let mut keys = straight(rate, std::iter::once(node.model.angles(turns[0], resting)));
    for (frame, pair) in turns.windows(2).enumerate() {
        follow(node, [pair[0], pair[1]], rate.time_s(frame + 1), MOST_HALVINGS, &mut keys);
    }
    // Keys that change nothing fill it up to twice, or four times, as many as it has frames.
    let steps = (turns.len() - 1).max(1);
    let mut lacking =
        (steps * (keys.len() - 1).div_ceil(steps).next_power_of_two()).saturating_sub(keys.len().max(2) - 1);
    let mut filled = vec![keys[0]];
    for pair in keys.windows(2) {
        if lacking > 0 {
            lacking -= 1;
            filled.extend(pair[1].halved(&pair[0]));
        } else {
            filled.push(pair[1]);
        }
    }
    filled
}

/// Adds the key at `time_s`. A straight line in Euler angles is a curve, so where that would leave the shortest arc
/// the way is bent. If that is not enough, as in gimbal lock, it gets more keys.
fn follow(node: &Node, [from_turn, turn]: [Quat; 2], time_s: f64, halvings: u8, keys: &mut Vec<Key>) {
    let (model, from) = (&node.model, keys[keys.len() - 1]);
    if turn == from_turn {
        return keys.push(Key { time_s, slopes: None, ..from });
    }
    let on_arc = |share: f64| rotation::slerp(from_turn, turn, share as f32);
    // Near gimbal lock a way can cross the arc in the middle, and stray on both sides.
    let keeps_to_arc = |to: &Key| {
        let strays =
            |share| rotation::angle_between(model.turn(to.on_way(&from, share)[0]), on_arc(share)) > node.tolerance;
        ![0.5, 0.15, 0.85].into_iter().any(strays)
    };
    let straight = Key { time_s, values: model.angles(turn, from.values), slopes: None };
    if halvings == 0 || keeps_to_arc(&straight) {
        return keys.push(straight);
    }
    // The cubic through four evenly spaced points of the arc.
    let first = model.angles(on_arc(1.0 / 3.0), from.values);
    let second = model.angles(on_arc(2.0 / 3.0), first);
    let values = model.angles(turn, second);
    let slope =
        |[a, b, c, d]: [f64; 4]| [0, 1, 2].map(|n| a * from.values[n] + b * first[n] + c * second[n] + d * values[n]);
    let bent = Key { time_s, values, slopes: Some([slope([-5.5, 9.0, -4.5, 1.0]), slope([-1.0, 4.5, -9.0, 5.5])]) };
    if keeps_to_arc(&bent) {
        return keys.push(bent);
    }
    follow(node, [from_turn, on_arc(0.5)], (from.time_s + time_s) / 2.0, halvings - 1, keys);
    follow(node, [on_arc(0.5), turn], time_s, halvings - 1, keys);
}

/// The records of one axis's curve. Unless it is to show its take's length, one that never changes has one key.
pub(crate) fn records(keys: &[Key], axis: usize, shows_length: bool) -> [Record; 7] {
    let first = keys[0].values[axis];
    let holds = |key: &Key| key.values[axis] == first && key.slopes.is_none();
    let keys = if !shows_length && keys.iter().all(holds) { &keys[..1] } else { keys };
    // A key's attributes are those of the way to the next. Neighbours may share them.
    let (mut flags, mut data, mut counts) = (Vec::new(), Vec::<f32>::new(), Vec::<i32>::new());
    for (index, key) in keys.iter().enumerate() {
        let per_second =
            |next: &Key| Some(next.slopes?.map(|slopes| (slopes[axis] / (next.time_s - key.time_s)) as f32));
        let slopes = keys.get(index + 1).and_then(per_second);
        if let (None, Some(&LINEAR), Some(count)) = (slopes, flags.last(), counts.last_mut()) {
            *count += 1;
            continue;
        }
        flags.push(if slopes.is_some() { CUBIC } else { LINEAR });
        data.extend(slopes.unwrap_or_default().into_iter().chain([f32::from_bits(USUAL_TANGENT_WEIGHTS), 0.0]));
        counts.push(1);
    }
    [
        Record::of("Default", first),
        Record::of("KeyVer", 4008),
        Record::of("KeyTime", Vec::from_iter(keys.iter().map(|key| ticks(key.time_s)))),
        Record::of("KeyValueFloat", Vec::from_iter(keys.iter().map(|key| key.values[axis] as f32))),
        Record::of("KeyAttrFlags", flags),
        Record::of("KeyAttrDataFloat", data),
        Record::of("KeyAttrRefCount", counts),
    ]
}
