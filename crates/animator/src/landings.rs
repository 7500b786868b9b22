//! What a clip knows of its own future: when each foot next comes down, and how far it has to go.

use anim_math::{Side, Vec3, horizontal};
use clip_format::MuscleClip;
use muscle_space::{Placement, Posture, Rig};

use crate::root::RootPath;
use crate::sample::{FAR_CONTACT_S, FootState};
use crate::span::Span;

/// Ways are stored in whole numbers of this, in leg lengths.
const WAY_UNIT: f32 = 1.0 / 4096.0;
/// A landing further off than this is not planned for.
const FURTHEST_S: f32 = 2.0;
const NEVER: u16 = u16::MAX;

/// One foot in one frame.
#[derive(Clone, Copy, Debug)]
struct Ahead {
    /// How many frames later any of it next comes down, and how many later its toes do, round the loop if need be.
    to_touch: u16,
    to_toes: u16,
    /// X and z from its pivot to where that will be planted, in the root's heading.
    way: [i16; 2],
}

#[derive(Debug)]
pub(crate) struct Landings {
    /// For each frame and one more, which is the second again.
    frames: Vec<[Ahead; 2]>,
    hertz: f32,
}

impl Landings {
    /// `planted` has each frame's flags, in the order of a clip's contacts.
    pub(crate) fn new(clip: &MuscleClip, planted: &[[bool; 4]], roots: &RootPath) -> Self {
        let (rig, mut posture, rate) = (Rig::standard(), Posture::default(), clip.info().rate);
        let pivots: Vec<[Vec3; 2]> = clip
            .frames()
            .enumerate()
            .map(|(index, frame)| {
                rig.play(&frame.pose, Placement::Pelvis, &mut posture);
                let gone = roots.treadmill * index as f32;
                Side::BOTH.map(|side| horizontal(rig.toe_point(&posture, side)) / rig.leg_length_m() + gone)
            })
            .collect();
        let last = planted.len() - 1;
        let cycle = roots.at((last, 0.0)) * roots.at((0, 0.0)).inverse();
        let wrapped = |frame: usize| if frame > last { (frame - last).min(last) } else { frame };
        let [left, right] = [0, 1].map(|side| {
            let is_down = |frame: usize| planted[frame][side] || planted[frame][2 + side];
            let to_touch = frames_until(planted.len(), is_down);
            let to_toes = frames_until(planted.len(), |frame| planted[frame][side]);
            let ahead = |frame: usize| {
                let (own, mut way) = (wrapped(frame), Vec3::zeros());
                // In the frame of a touch, the way is already that of the next step.
                if let Some(&frames) = to_touch.get(own + 1).filter(|&&frames| frames != NEVER) {
                    let touch = own + 1 + usize::from(frames);
                    let roll = usize::from(to_toes[wrapped(touch)]);
                    let rolls_on = roll < last && (0..=roll).all(|later| is_down(wrapped(wrapped(touch) + later)));
                    let landing = touch + if rolls_on { roll } else { 0 };
                    let place = pivots[wrapped(landing)][side];
                    let place = if landing > last { cycle.point(place) } else { place };
                    way = roots.at((own, 0.0)).rotation.inverse() * (place - pivots[own][side]);
                }
                let way = [way.x, way.z].map(|length| (length / WAY_UNIT).round() as i16);
                Ahead { to_touch: to_touch[frame], to_toes: to_toes[frame], way }
            };
            (0..=planted.len()).map(ahead).collect::<Vec<_>>()
        });
        Self { frames: left.into_iter().zip(right).map(Into::into).collect(), hertz: rate.hertz() as f32 }
    }

    /// Tells `feet` what lies ahead of them, `weight` of the way from `frame` to the next.
    #[inline(always)]
    pub(crate) fn foretell(&self, (frame, weight): (usize, f32), span: &Span, feet: &mut [FootState; 2]) {
        if span.speed <= 0.0 {
            return;
        }
        // A foot lands just after the moment half a frame before the first one in which it is planted.
        let last = self.frames.len() - 1;
        let next = last.min(frame + 1 + usize::from(weight >= 0.501));
        let (lead, per_frame) = ((next - frame) as i32 as f32 - 0.5 - weight, (self.hertz * span.speed as f32).recip());
        let time_to = |frames: u16| {
            let comes = frames != NEVER && (span.looping || next + usize::from(frames) < last);
            if comes { (lead + f32::from(frames)) * per_frame } else { f32::MAX }
        };
        for (side, foot) in feet.iter_mut().enumerate() {
            let (nearest, coming) = (self.frames[next - 1][side], self.frames[next][side]);
            foot.next_contact_s = time_to(coming.to_toes).min(FAR_CONTACT_S);
            let landing_s = time_to(coming.to_touch);
            if landing_s < FURTHEST_S {
                let way = |Ahead { way: [x, z], .. }| Vec3::new(x.into(), 0.0, z.into()) * WAY_UNIT;
                // The next frame's way is of another step, if the foot lands before it.
                let change = if coming.to_touch == 0 { Vec3::zeros() } else { way(coming) - way(nearest) };
                foot.way = way(nearest) + change * (0.5 - lead);
                foot.foresight = 1.0;
                foot.foreseen_s = landing_s;
            }
        }
    }
}

/// For each of `count` frames and one more, how many frames later `holds` next begins to, round the loop if need be.
fn frames_until(count: usize, holds: impl Fn(usize) -> bool) -> Vec<u16> {
    let mut table = vec![NEVER; count + 1];
    let begins = |frame: usize| !holds(frame - 1) && holds(frame);
    // A loop's last frame is its first again.
    let begins_on_seam = |frame: usize| frame == count - 1 && !holds(frame) && holds(0);
    // The frame after the last is the second, which the first pass has filled by the time of the next.
    for _ in 0..2 {
        table[count] = table[1];
        for frame in (1..count).rev() {
            table[frame] = if begins(frame) || begins_on_seam(frame) { 0 } else { table[frame + 1].saturating_add(1) };
        }
    }
    table
}
