//! What the feet stand on.

use anim_math::nalgebra::{Matrix2, Vector2};
use anim_math::{Floor, FrameRate, Side, Vec3, filter};

use crate::{Contacts, Feet, Heights, Part};

/// A contact nearer to the floor than this is on it. Captures are off by up to 5 cm, and the lowest stairs are 10.
pub(crate) const LEVELLED_M: f32 = 0.07;

/// Where the ground plainly climbs, or an animator made it, only a contact this near to the floor is on it.
const LEVELLED_WHEN_SURE_M: f32 = 0.025;
/// A stance this long shows a level of the ground by itself, where a shorter one may be a glitch.
const FIRM_STANCE_S: f32 = 0.25;

/// The floor of a clip, and what stands on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// The plane in which toes on the floor lie.
    pub floor: Floor,
    /// The mean height of that plane where the clip stands on it.
    pub floor_height_m: f32,
    /// For each foot and frame, how far above the floor its support is. In a swing, the lower of its two ends, and
    /// under the foot wherever that falls past it.
    pub supports_m: [Vec<f32>; 2],
    /// How far apart in height the stances are that count as on the floor. A clean-up takes that much out.
    pub levelled_m: f32,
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
    let fitted = fit_floor(&stances, feet.rate(), feet.size(), feet.known_floor_m);
    let level = |height: f32| Floor::level(feet.known_floor_m.unwrap_or(height));
    let under_start = fitted.height_under(toes[0].first().copied().unwrap_or_default());
    let lowest = stances.iter().map(|stance| middle(stance).y).reduce(f32::min).unwrap_or(under_start);
    let (floor, levelled_m) = match (feet.heights, foot_of_a_climb(feet, &flags, &fitted)) {
        (Heights::Exact, Some(height)) => (level(height), 0.0),
        (Heights::Exact, None) => (Floor::level(under_start), 0.0),
        (Heights::Meant, _) => (level(lowest), LEVELLED_WHEN_SURE_M * feet.size()),
        (Heights::Rough, Some(height)) => (level(height), LEVELLED_WHEN_SURE_M * feet.size()),
        (Heights::Rough, None) => (fitted, LEVELLED_M * feet.size()),
    };
    let above_floor = |point: &Vec3| point.y - floor.height_under(*point);
    let heights = toes.map(|track| track.iter().map(above_floor).collect::<Vec<f32>>());
    let mut supports = [0, 1].map(|side| supports(&heights[side], &flags[side], levelled_m, feet.size()));
    // On one floor a foot that dips is sinking, and only a deep fall is real. Among steps any dip may be.
    let has_steps = supports.iter().flatten().any(|&support| support != 0.0);
    let deepest_sink_m = if has_steps { LEVELLED_M / 2.0 } else { 2.0 * LEVELLED_M } * feet.size();
    (0..2).for_each(|side| open_pits(&mut supports[side], &heights[side], &flags[side], deepest_sink_m));

    let middles = stances.iter().map(|stance| middle(stance)).filter(|middle| above_floor(middle).abs() < levelled_m);
    let [lowest, highest] = [0.0, 1.0].map(|end| filter::percentile(middles.clone().map(|middle| middle.y), end));
    let on_floor = stances.iter().copied().flatten().filter(|toe| above_floor(toe).abs() < levelled_m);
    Terrain {
        floor,
        floor_height_m: filter::mean(on_floor.map(|toe| floor.height_under(*toe))).unwrap_or(floor.height),
        supports_m: supports,
        levelled_m: highest.unwrap_or(0.0) - lowest.unwrap_or(0.0),
    }
}

fn middle(stance: &[Vec3]) -> Vec3 {
    Vec3::from_fn(|axis, _| filter::median(stance.iter().map(|at| at[axis])).unwrap_or(0.0))
}

/// The lowest level of the ground, if it rises from `floor` by such small steps that levelling would eat them: a ramp,
/// or low stairs.
fn foot_of_a_climb(feet: &Feet, planted: &[Vec<bool>; 2], floor: &Floor) -> Option<f32> {
    let mut stances: Vec<(usize, Vec3)> = Vec::new();
    for (side, planted) in Side::BOTH.into_iter().zip(planted) {
        stances.extend(filter::runs(planted).map(|run| (run.start, middle(&feet.track(side, Part::Toes)[run]))));
    }
    stances.sort_by_key(|&(start, _)| start);
    // One high stance may be on tiptoe. The ground has only risen where several in a row are high.
    let lowest_of = |row: &[(usize, Vec3)]| row.iter().map(|(_, at)| *at).min_by(|a, b| a.y.total_cmp(&b.y));
    let mut levels: Vec<Vec3> = stances.windows(3).filter_map(lowest_of).collect();
    levels.sort_by(|a, b| a.y.total_cmp(&b.y));
    let band_m = LEVELLED_M * feet.size();
    let on_floor = levels.iter().position(|at| at.y - floor.height_under(*at) > -band_m)?;
    let joined = levels[on_floor..].windows(2).take_while(|pair| pair[1].y - pair[0].y < band_m).count();
    (levels[on_floor + joined].y - levels[on_floor].y > band_m).then_some(levels[0].y)
}

/// One foot's support in each frame, from its `heights` above the floor. A contact within `levelled_m` is on the floor.
fn supports(heights: &[f32], planted: &[bool], levelled_m: f32, size: f32) -> Vec<f32> {
    let mut supports = vec![0.0; heights.len()];
    let mut last: Option<(usize, f32)> = None;
    for run in filter::runs(planted) {
        let height = filter::median(heights[run.clone()].iter().copied()).filter(|height| height.abs() >= levelled_m);
        let height = height.unwrap_or(0.0);
        supports[run.clone()].fill(height);
        if let Some((end, before)) = last.replace((run.end, height)) {
            let lower = height.min(before);
            if lower < 0.0 || heights[end..run.start].iter().all(|&toe| toe > lower - LEVELLED_M * size / 2.0) {
                supports[end..run.start].fill(lower);
            }
        }
    }
    supports
}

/// Takes the ground away wherever a free foot goes further under it than `deepest_sink_m`: off a ledge, or down a ladder.
fn open_pits(supports: &mut [f32], heights: &[f32], planted: &[bool], deepest_sink_m: f32) {
    let depths: Vec<f32> = supports.iter().zip(heights).map(|(support, height)| support - height).collect();
    let is_under: Vec<bool> = depths.iter().zip(planted).map(|(&depth, &planted)| depth > 0.0 && !planted).collect();
    for run in filter::runs(&is_under).filter(|run| depths[run.clone()].iter().any(|&depth| depth > deepest_sink_m)) {
        // Twice as deep leaves room for a longer foot, and still opens without a jump.
        run.for_each(|frame| supports[frame] -= 2.0 * depths[frame]);
    }
}

/// The plane through the lowest stances, or through those near a `known` height.
pub(crate) fn fit_floor(stances: &[&[Vec3]], rate: FrameRate, size: f32, known: Option<f32>) -> Floor {
    /// Added to the stances' spread, so that a clip that stays in one spot finds no tilt.
    const SPREAD_PRIOR_M2: f32 = 0.3;
    const STEEPEST: f32 = 0.03;
    let spots: Vec<(Vec3, f32)> =
        stances.iter().map(|stance| (middle(stance), (stance.len() as f32).min(rate.frames(1.0)))).collect();
    let usual = filter::percentile(spots.iter().map(|(at, _)| at.y), 0.05);
    // Stairs have one stance on each level, and the lowest is the floor.
    let firm = spots.iter().filter(|(_, frames)| *frames >= rate.frames(FIRM_STANCE_S)).map(|(at, _)| at.y);
    let lower = firm.reduce(f32::min).filter(|&lowest| Some(lowest + LEVELLED_M * size) < usual);
    let mut floor = Floor::level(known.or(lower).or(usual).unwrap_or(0.0));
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
