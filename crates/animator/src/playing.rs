//! Clips that are played side by side, one in each lane.
//!
//! Each stage is a short loop over all of them. Taken one clip at a time, the stages would be a chain of steps that
//! wait for each other.

use anim_math::Rigid;
use anim_math::lanes::{Lane, Q, V3, Yaw};
use fearless_simd::{Level, Simd, dispatch};

use crate::Clip;
use crate::root::RootStep;
use crate::sample::{Pelvis, Sample};
use crate::span::{Playhead, Span};

/// An inertialized start runs for no time, and must see the velocity that is to come. It looks this far ahead.
const GLANCE_S: f64 = 1.0 / 60.0;

/// Writes each clip's pose at the end of its span, relative to its root, and the root's velocity over the `dt_s` that
/// the span took. `N` is at least the number of lanes.
#[inline(always)]
pub(crate) fn play<L: Lane, const N: usize>(
    (simd, lanes): (impl Simd, L),
    plays: &[Option<(&Clip, &Span)>; N],
    dt_s: f64,
    with_goals: bool,
    samples: &mut [Sample],
) {
    let each = || plays[..L::WIDTH].iter().enumerate().filter_map(|(lane, play)| Some((lane, (*play)?)));
    let mut ends = [Playhead::default(); N];
    for (lane, (clip, span)) in each() {
        ends[lane] = clip.moment(span.to_s, span.looping);
    }
    let mut roots = [RootStep::default(); N];
    for (lane, (clip, span)) in each() {
        let start = clip.moment(span.from_s, span.looping);
        roots[lane] = clip.roots().step(start, ends[lane]);
        if dt_s <= 0.0 {
            let soon = clip.moment(span.from_s + span.speed * GLANCE_S, span.looping);
            roots[lane].gain = clip.roots().step(start, soon).gain;
        }
    }
    let mut pelvises = [Rigid::default(); N];
    for (lane, (clip, _)) in each() {
        pelvises[lane] = clip.decode(simd, ends[lane], &mut samples[lane]);
    }

    let to_root = Yaw::about(lanes.gather(|lane| -roots[lane].heading));
    let root = V3::gather(lanes, |lane| roots[lane].position);
    let pelvis_position = to_root.rotate(V3::gather(lanes, |lane| pelvises[lane].position) - root);
    let pelvis_turn = to_root.after(Q::gather(lanes, |lane| pelvises[lane].rotation)).normalize();
    let per_second = if dt_s > 0.0 { dt_s.max(1e-9) } else { GLANCE_S }.recip() as f32;
    let velocity = RootStep::in_own_heading(lanes, |lane| &roots[lane]).scaled(per_second);

    for (lane, (clip, span)) in each() {
        let (sample, pelvis) =
            (&mut samples[lane], Rigid { position: pelvis_position.lane(lane), rotation: pelvis_turn.lane(lane) });
        sample.body = Pelvis { pelvis, hip_width: clip.hip_width(), ..Pelvis::default() };
        clip.complete(ends[lane], span, with_goals, sample);
        sample.body.velocity = velocity.lane(lane);
        sample.body.turn_rate = roots[lane].gain.turn * per_second;
        if span.mirror {
            sample.mirror();
        }
    }
}

impl Clip {
    /// [`play`] for one clip.
    pub(crate) fn played(&self, span: &Span, dt_s: f64, with_goals: bool) -> Sample {
        let mut samples = [Sample::default()];
        dispatch!(Level::new(), simd => play((simd, 0.0), &[Some((self, span))], dt_s, with_goals, &mut samples));
        samples[0]
    }
}
