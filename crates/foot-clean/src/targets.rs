//! Where the pelvis and the toes should be, by each of the three methods.

use anim_math::{Quat, Rigid, Vec3};
use contact_detect::Footholds;
use foot_lock::{FootLock, LockInput, LockSettings, Surface};
use pbd_cleanup::{BodyTracks, DirectSettings, LegReach, LegTracks, SweepSettings, TracksError};

use crate::clearing::Clearing;
use crate::legs::{Legwork, Targets};
use crate::{CleanMethod, CleanSettings};

/// For the body's shoes, as `clearings` turn and lift them, if those are known yet.
pub(crate) fn solve(
    body: &Legwork,
    footholds: &Footholds,
    clearings: Option<&[Clearing; 2]>,
    settings: &CleanSettings,
) -> Result<Targets, TracksError> {
    let frames = || 0..body.pelvis.len();
    let min_heights: [Vec<f32>; 2] = [0, 1].map(|side| {
        let lift_m = |frame: usize| clearings.map_or(0.0, |clearings| clearings[side].lifts_m[frame]);
        frames()
            .map(|frame| footholds.ground_m[side][frame] + body.shoes[side].pivot_height_m + lift_m(frame))
            .collect()
    });
    if settings.method == CleanMethod::Lock {
        let toes = [0, 1].map(|side| lock(body, side, &footholds.planted[side], &min_heights[side]));
        return Ok(Targets { pelvis: body.pelvis.clone(), toes });
    }
    // Where the legs must reach to, for toes that have not moved yet.
    let ankles: [Vec<Vec3>; 2] = [0, 1].map(|side| {
        let leg = &body.legs[side];
        let turn = |frame: usize| clearings.map_or(Quat::identity(), |clearings| clearings[side].turns[frame].foot);
        frames().map(|frame| leg.toe[frame] + turn(frame) * (leg.ankle[frame] - leg.toe[frame])).collect()
    });
    let spans = body
        .legs
        .each_ref()
        .map(|leg| frames().map(|frame| (leg.ankle[frame] - leg.hip[frame]).norm()).collect::<Vec<_>>());
    let legs = [0, 1].map(|side| {
        let leg = &body.legs[side];
        let reach = LegReach { hip: &leg.hip, ankle: &ankles[side], span_m: &spans[side], length_m: leg.length_m };
        LegTracks {
            toe: &leg.toe,
            planted: &footholds.planted[side],
            min_height_m: &min_heights[side],
            reach: Some(reach),
        }
    });
    let mut clip = BodyTracks::new(&body.pelvis, legs, body.rate)?;
    if let (Some(cycle), Some(&travel)) = (settings.cycle, body.travel.last()) {
        clip = clip.looping(Rigid { position: cycle.position + travel, ..cycle });
    }
    let solution = match settings.method {
        CleanMethod::Sweeps => pbd_cleanup::sweep(&clip, &SweepSettings::default()),
        CleanMethod::Direct | CleanMethod::Lock => pbd_cleanup::solve_directly(&clip, &DirectSettings::default()),
    };
    Ok(Targets { pelvis: solution.pelvis, toes: solution.toes })
}

fn lock(body: &Legwork, side: usize, planted: &[bool], min_heights: &[f32]) -> Vec<Vec3> {
    let (mut lock, mut settings) =
        (FootLock::default(), LockSettings::default().scaled(body.leg_length_m / anim_math::HUMAN_LEG_M));
    settings.toe_height_m = 0.0;

    let mut next_contacts = vec![None; planted.len() + 1];
    for frame in (0..planted.len()).rev() {
        next_contacts[frame] = if planted[frame] { Some(frame) } else { next_contacts[frame + 1] };
    }
    let step = |(frame, &toe): (usize, &Vec3)| {
        let mut input = LockInput::new(toe, planted[frame]);
        input.next_contact_s = next_contacts[frame].map(|next| body.rate.time_s(next - frame) as f32);
        // A landing foot aims at the support that it will stand on.
        let is_landing = input.next_contact_s.is_some_and(|time| time < settings.landing_s);
        let height = min_heights[next_contacts[frame].filter(|_| is_landing).unwrap_or(frame)];
        lock.update(body.rate.step_s(), &input, &Surface::level(height), &settings).toe
    };
    body.legs[side].toe.iter().enumerate().map(step).collect()
}
