//! A shoe's rules for a tick, which has no other frames to lean on: lay it flatter by the least that clears the floor.

use anim_math::Vec3;
use anim_math::lanes::{self, Lane, Q, V3};

use crate::Shoe;

/// What takes the shoe in each lane clear of a level floor.
pub(crate) struct Clearing<L> {
    /// The turn about the pivot that the foot gains.
    pub foot: Q<L>,
    /// The same for the toes.
    pub toes: Q<L>,
    /// What turning leaves to be lifted.
    pub lift: L,
    /// Whether any lane has either turn.
    pub turns: bool,
}

impl<L: Lane> Clearing<L> {
    /// For a foot and toes that are so turned, with their pivot `room` above the floor. `kneels` is from 0 to 1.
    #[inline(always)]
    pub(crate) fn new<'a>(shoe: &impl Fn(usize) -> &'a Shoe, foot: Q<L>, toes: Q<L>, room: L, kneels: L) -> Self {
        let (mut heel, mut toe_corners) = ([V3::zero(room); 2], [V3::zero(room); 6]);
        for (index, corner) in heel.iter_mut().enumerate() {
            *corner = V3::gather(room, |lane| shoe(lane).foot_corners[index]);
        }
        for (index, corner) in toe_corners.iter_mut().enumerate() {
            *corner = V3::gather(room, |lane| shoe(lane).toe_corners[index]);
        }
        let (has_toes, down) = (room.gather_mask(|lane| shoe(lane).has_toes), V3::constant(room, -Vec3::y()));
        // A runner's knee may pass as low, but then the foot trails in the air.
        let kneels = kneels * (-lanes::smoothstep(1.5, 3.0, room / (-heel[0].y).at_least(1e-4)) + 1.0);
        let [posed_foot, posed_toes] = [foot.inverse().rotate(down), toes.inverse().rotate(down)];
        let mut foot_down = posed_foot;
        let excess = room.gather(|lane| shoe(lane).excess_length);
        if L::any(excess.over(0.0)) {
            // A long foot would lift its heel further than its leg expects, so near the floor it rolls less.
            let rolls = lanes::smoothstep(0.0, 0.3, foot_down.z) * lanes::smoothstep(-1.0, -0.4, -foot_down.y);
            // Its heel also leaves the floor gently, since so long a lever makes a jolt of any start.
            let is_down = lanes::smoothstep(-3.0, -1.0, room / heel[0].y.lesser(room.constant(-1e-4)));
            let starts = lanes::smoothstep(-0.1, 0.0, foot_down.z) * lanes::smoothstep(-0.6, 0.0, -foot_down.z);
            let share =
                (excess * rolls * near_floor(shoe, room)).greater((excess * 3.0).within(0.0, 1.0) * starts * is_down);
            foot_down = foot_down.mix(down, share).normalize_or(down);
        }
        let foot_down = flattened(&heel, foot_down, room, kneels);
        let toes_down = V3::select(has_toes, flattened(&toe_corners, posed_toes, room, kneels), foot_down);
        let mut depth = room;
        for corner in toe_corners {
            depth = depth.greater(corner.dot(toes_down));
        }
        // In most ticks a shoe is clear as it is, and the arcs are most of its cost.
        let (lift, none) = ((depth - room) * kneels, Q::identity(room));
        let (of_foot, of_toes) = (foot_down - posed_foot, toes_down - posed_toes);
        let turns = (of_foot.dot(of_foot) + of_toes.dot(of_toes)).over(1e-10);
        if !L::any(turns) {
            return Self { foot: none, toes: none, lift, turns: false };
        }
        Self {
            foot: Q::select(turns, Q::arc(foot.rotate(foot_down), down), none),
            toes: Q::select(turns, Q::arc(toes.rotate(toes_down), down), none),
            lift,
            turns: true,
        }
    }
}

/// From 1 with the pivot a foot's length over the floor, to 0 with it several.
#[inline(always)]
fn near_floor<'a, L: Lane>(shoe: &impl Fn(usize) -> &'a Shoe, height: L) -> L {
    lanes::smoothstep(-5.0, -1.0, -height / height.gather(|lane| shoe(lane).ankle_to_pivot.z).at_least(1e-4))
}

/// The way `down` in a part's own axes, turned towards its sole until none of `corners` is more than `room` that way.
/// A part that lies on its back is left so while the leg kneels.
#[inline(always)]
fn flattened<L: Lane>(corners: &[V3<L>], mut down: V3<L>, room: L, kneels: L) -> V3<L> {
    /// Each round takes the chord for the arc, and leaves about a tenth of the depth.
    const ROUNDS: usize = 4;
    let sole = V3::constant(room, -Vec3::y());
    let is_upright = lanes::smoothstep(-0.8, -0.4, -down.y).greater(-kneels + 1.0);
    for _ in 0..ROUNDS {
        let mut share = room.constant(0.0);
        for corner in corners {
            let depth = corner.dot(down);
            share = share.greater((depth - room) / (depth + corner.y).at_least(1e-4));
        }
        // A lane that is done stays so, or a character's toes would depend on its neighbours in a crowd.
        let sinks = share.over(1e-3);
        if !L::any(sinks) {
            break;
        }
        down = V3::select(sinks, down.mix(sole, share.within(0.0, 1.0) * is_upright).normalize_or(sole), down);
    }
    down
}
