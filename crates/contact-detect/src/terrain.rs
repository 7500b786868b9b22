//! What the feet stand on.

use anim_math::nalgebra::{Matrix2, Vector2};
use anim_math::{Floor, FrameRate, Side, Vec3, filter, horizontal};

use crate::{Contacts, Feet, Part};

/// A contact nearer to the floor than this is on it. Captures are off by up to 5 cm, and the lowest stairs are 10.
pub(crate) const LEVELLED_M: f32 = 0.07;

/// The floor of a clip, and what stands on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// The plane in which toes on the floor lie.
    pub floor: Floor,
    /// The mean height of that plane where the clip stands on it.
    pub floor_height_m: f32,
    /// For each foot and frame, how far above the floor its support is. In a swing, the lower of its two ends.
    pub supports_m: [Vec<f32>; 2],
}

/// Finds the floor and the steps, rungs and boxes that the toes' contacts rest on.
pub fn survey(feet: &Feet, contacts: &Contacts) -> Terrain {
    let toes = Side::BOTH.map(|side| feet.track(side, Part::Toes));
    let flags = Side::BOTH.map(|side| contacts.flags(side, Part::Toes, feet.rate(), feet.frame_count()));
    let mut stances: Vec<&[Vec3]> =
        (0..2).flat_map(|side| filter::runs(&flags[side]).map(move |run| &toes[side][run])).collect();
    if stances.is_empty() {
        // Without contacts the lowest toes stand in, unless they are plainly in the air.
        let lowest = toes.iter().flat_map(|track| track.iter().min_by(|a, b| a.y.total_cmp(&b.y)));
        stances.extend(lowest.filter(|toe| toe.y < 2.0 * LEVELLED_M * feet.size()).map(std::slice::from_ref));
    }
    let floor = fit_floor(&stances, feet.rate(), feet.size(), feet.known_floor_m);
    let above_floor = |point: &Vec3| point.y - floor.height_under(*point);
    let levelled = LEVELLED_M * feet.size();

    let supports = [0, 1].map(|side| {
        let mut supports = vec![0.0; feet.frame_count()];
        let mut last: Option<(usize, f32)> = None;
        for run in filter::runs(&flags[side]) {
            let height =
                filter::median(toes[side][run.clone()].iter().map(above_floor)).filter(|&height| height >= levelled);
            let height = height.unwrap_or(0.0);
            supports[run.clone()].fill(height);
            if let Some((end, before)) = last.replace((run.end, height)) {
                let lower = height.min(before);
                if toes[side][end..run.start].iter().all(|toe| above_floor(toe) > lower - levelled / 2.0) {
                    supports[end..run.start].fill(lower);
                }
            }
        }
        supports
    });
    let on_floor = stances.into_iter().flatten().filter(|toe| above_floor(toe).abs() < levelled);
    Terrain {
        floor,
        floor_height_m: filter::mean(on_floor.map(|toe| floor.height_under(*toe))).unwrap_or(floor.height),
        supports_m: supports,
    }
}

/// The plane through the lowest stances, or through those near a `known` height.
pub(crate) fn fit_floor(stances: &[&[Vec3]], rate: FrameRate, size: f32, known: Option<f32>) -> Floor {
    /// Added to the stances' spread, so that a clip that stays in one spot finds no tilt.
    const SPREAD_PRIOR_M2: f32 = 0.3;
    const STEEPEST: f32 = 0.03;
    let middle =
        |stance: &[Vec3]| Vec3::from_fn(|axis, _| filter::median(stance.iter().map(|at| at[axis])).unwrap_or(0.0));
    let spots: Vec<(Vec3, f32)> =
        stances.iter().map(|stance| (middle(stance), (stance.len() as f32).min(rate.frames(1.0)))).collect();
    let mut floor =
        Floor::level(known.or_else(|| filter::percentile(spots.iter().map(|(at, _)| at.y), 0.05)).unwrap_or(0.0));
    for _ in 0..4 {
        let on_floor =
            || spots.iter().filter(move |(at, _)| (at.y - floor.height_under(*at)).abs() < LEVELLED_M * size);
        let total: f32 = on_floor().map(|(_, weight)| weight).sum();
        if total <= 0.0 {
            break;
        }
        let centre = on_floor().map(|(at, weight)| at * (weight / total)).sum::<Vec3>();
        let (mut spread, mut rise) = (Matrix2::identity() * SPREAD_PRIOR_M2, Vector2::zeros());
        for (at, weight) in on_floor() {
            let away = (at - centre) / size;
            spread += away.xz() * away.xz().transpose() * (weight / total);
            rise += away.xz() * away.y * (weight / total);
        }
        let slope = (spread.try_inverse().unwrap_or_default() * rise).cap_magnitude(STEEPEST);
        floor = Floor { height: centre.y - slope.dot(&centre.xz()), slope_x: slope.x, slope_z: slope.y };
    }
    floor
}

/// When each foot is planted, and on what, frame by frame: all that mending feet needs to know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footholds {
    /// Whether the left and the right toes are planted.
    pub planted: [Vec<bool>; 2],
    /// The height of the ground under each.
    pub ground_m: [Vec<f32>; 2],
}

impl Footholds {
    /// The toes' contacts on the terrain that [`survey`] finds, with its floor made level.
    pub fn new(feet: &Feet, contacts: &Contacts) -> Self {
        let terrain = survey(feet, contacts);
        Self {
            planted: Side::BOTH.map(|side| contacts.flags(side, Part::Toes, feet.rate(), feet.frame_count())),
            ground_m: terrain
                .supports_m
                .each_ref()
                .map(|supports| supports.iter().map(|rise| terrain.floor_height_m + rise).collect()),
        }
    }

    /// For a clip that is played in place or on a treadmill, the ground's velocity in each frame. A clip whose feet
    /// merely slide has none.
    pub fn treadmill(&self, feet: &Feet) -> Option<Vec<Vec3>> {
        let (toes, hertz) = (Side::BOTH.map(|side| feet.track(side, Part::Toes)), feet.rate().hertz() as f32);
        let planted_step = |side: usize, n: usize| {
            let both = self.planted[side].get(n.checked_sub(1)?..=n)? == [true, true];
            both.then(|| (horizontal(toes[side][n] - toes[side][n - 1]) * hertz).push(1.0))
        };
        let sums: Vec<_> =
            (0..feet.frame_count()).map(|n| (0..2).filter_map(|side| planted_step(side, n)).sum()).collect();
        let mean = |sum: anim_math::nalgebra::Vector4<f32>| sum.xyz() / sum.w.max(1e-9);
        let belt: Vec<Vec3> = filter::gaussian(&sums, 0.3 * hertz).into_iter().map(mean).collect();
        let belt_speed = filter::mean(belt.iter().map(Vec3::norm))?;

        let between: Vec<Vec3> =
            toes[0].iter().zip(toes[1]).map(|(left, right)| horizontal(left + right) / 2.0).collect();
        let own_speed = filter::mean(
            filter::gaussian(&between, 0.3 * hertz).windows(2).map(|pair| (pair[1] - pair[0]).norm() * hertz),
        )?;
        if belt_speed < 0.2 * feet.size() || own_speed > 0.4 * belt_speed {
            return None;
        }
        // A game moves a looping walk at one speed, so a nearly steady belt is made exactly so.
        let steady = mean(sums.into_iter().sum());
        Some(if belt.iter().all(|velocity| (velocity - steady).norm() < 0.3 * belt_speed) {
            vec![steady; belt.len()]
        } else {
            belt
        })
    }
}
