//! What a set can do, and what it lacks.

use anim_math::{HUMAN_LEG_M, Vec3};
use animator::Clip;

use crate::features::HERTZ;
use crate::footage::{self, STILL};
use crate::path::bearing;
use crate::{Moves, warp};

/// Anything faster is a run, at human size.
const FASTEST_WALK_M_S: f32 = 2.0;
/// A turn is measured over this long, and is sharp from this many degrees.
const TURN_S: f64 = 1.5;
const SHARP_TURN_DEG: f32 = 60.0;
/// A speed is measured over this long.
const MOMENT_S: f64 = 0.2;

/// The speeds and turns of a set, at human size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// Its loops, the slowest first.
    pub gaits: Vec<Gait>,
    /// The stretches of speed, going ahead, that some gait gives with little warping.
    pub speeds_m_s: Vec<[f32; 2]>,
    /// The most that it turns in a second and a half, at a walk.
    pub walking_turn_deg: f32,
    /// The same at a run.
    pub running_turn_deg: f32,
    /// What is worth capturing next, in words.
    pub lacks: Vec<String>,
}

/// A steady gait or a stand that can play for ever.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The capture that it is from.
    pub name: String,
    /// Zero for a stand.
    pub speed_m_s: f32,
    /// The way that it goes, from 0 for ahead to 180 for back. Its mirror image has the other side.
    pub bearing_deg: f32,
}

impl Moves {
    /// What it can do, and what it lacks.
    pub fn coverage(&self) -> Coverage {
        let mut gaits: Vec<Gait> = self.clips().iter().filter(|clip| is_loop(clip)).map(Gait::of).collect();
        gaits.sort_by(|a, b| a.speed_m_s.total_cmp(&b.speed_m_s));
        let going = |from_deg: f32, to_deg: f32| {
            gaits.iter().filter(move |gait| gait.speed_m_s > 0.0 && (from_deg..=to_deg).contains(&gait.bearing_deg))
        };
        let mut speeds_m_s: Vec<[f32; 2]> = Vec::new();
        for [from, to] in going(0.0, 45.0)
            .map(|gait| [warp::NATURAL.start(), warp::NATURAL.end()].map(|share| share * gait.speed_m_s))
        {
            match speeds_m_s.last_mut() {
                Some([_, last]) if *last >= from => *last = to,
                _ => speeds_m_s.push([from, to]),
            }
        }
        let Changes { turns_deg: [walking_turn_deg, running_turn_deg], starts, stops } = Changes::among(self.clips());
        let (walks, runs) = (
            going(0.0, 45.0).any(|gait| gait.speed_m_s < FASTEST_WALK_M_S),
            going(0.0, 45.0).any(|gait| gait.speed_m_s >= FASTEST_WALK_M_S),
        );
        let wanted = [
            (gaits.iter().any(|gait| gait.speed_m_s == 0.0), "a stand"),
            (walks, "a steady walk"),
            (runs, "a steady run"),
            (starts, "a start from a stand"),
            (stops, "a stop"),
            (walking_turn_deg >= SHARP_TURN_DEG, "a sharp turn at a walk"),
            (running_turn_deg >= SHARP_TURN_DEG, "a sharp turn at a run"),
            (going(45.0, 135.0).count() > 0, "a steady gait sideways"),
            (going(135.0, 181.0).count() > 0, "a steady gait backwards"),
        ];
        let missing = wanted.into_iter().filter(|(has, _)| !has).map(|(_, what)| what.to_owned());
        let gaps =
            speeds_m_s.array_windows().map(|[[_, from], [to, _]]| format!("a gait between {from:.1} and {to:.1} m/s"));
        Coverage { lacks: missing.chain(gaps).collect(), gaits, speeds_m_s, walking_turn_deg, running_turn_deg }
    }
}

fn is_loop(clip: &Clip) -> bool {
    clip.muscle_clip().info().looping
}

impl Gait {
    fn of(clip: &Clip) -> Self {
        let velocity = Some(footage::velocity(clip)).filter(|velocity| velocity.norm() > STILL);
        Self {
            name: clip.muscle_clip().info().name.clone(),
            speed_m_s: velocity.as_ref().map_or(0.0, Vec3::norm) * HUMAN_LEG_M,
            bearing_deg: velocity.map_or(0.0, bearing).abs().to_degrees(),
        }
    }
}

/// How the clips change their speed and heading.
#[derive(Default)]
struct Changes {
    turns_deg: [f32; 2],
    starts: bool,
    stops: bool,
}

impl Changes {
    fn among(clips: &[Clip]) -> Self {
        let mut changes = Self::default();
        for clip in clips {
            let (mut has_stood, mut has_moved) = (false, false);
            for time_s in (0..((clip.duration_s() - MOMENT_S) * HERTZ) as usize).map(|frame| frame as f64 / HERTZ) {
                let speed = clip.travel(time_s, MOMENT_S, false).0.norm() / MOMENT_S as f32;
                let (stands, moves) = (speed < STILL, speed > 6.0 * STILL);
                changes.starts |= has_stood && moves;
                changes.stops |= has_moved && stands;
                (has_stood, has_moved) = (has_stood || stands, has_moved || moves);
                if moves {
                    let most = &mut changes.turns_deg[usize::from(speed * HUMAN_LEG_M >= FASTEST_WALK_M_S)];
                    *most = most.max(clip.travel(time_s, TURN_S, is_loop(clip)).1.abs().to_degrees());
                }
            }
        }
        changes
    }
}
