//! The way that a clip's root goes over the ground, in leg lengths.

use anim_math::nalgebra::Complex;
use anim_math::{Rigid, Vec3, filter, lanes, rotation};
use clip_format::MuscleClip;
use retarget::RootParts;

/// A clip is straight if its ends' headings are this near, and it never strays from its way by more than the other.
const SAME_HEADING: f32 = 0.01;
const WIDEST_SWAY: f32 = 0.45;
/// The deviation of the blur that takes sway out of x, z and the heading.
const SWAY_S: [f32; 3] = [0.13, 0.13, 0.2];

/// A place with a heading that is not wrapped.
#[derive(Clone, Copy, Debug)]
struct Root {
    /// z + ix, so that a heading is a multiplication.
    place: Complex<f64>,
    heading: f64,
}

fn facing(heading: f64) -> Complex<f64> {
    Complex::new(libm::cos(heading), libm::sin(heading))
}

impl Root {
    fn position(self) -> Vec3 {
        Vec3::new(self.place.im as f32, 0.0, self.place.re as f32)
    }

    fn then(self, step: Self) -> Self {
        Self { place: self.place + facing(self.heading) * step.place, heading: self.heading + step.heading }
    }

    fn inverse(self) -> Self {
        Self { place: -facing(-self.heading) * self.place, heading: -self.heading }
    }

    /// The step taken `times` times, which is a geometric series.
    fn repeated(self, times: f64) -> Self {
        let half = self.heading / 2.0;
        let sum = if facing(half).im.abs() < 1e-9 {
            times.into()
        } else {
            facing(half * (times - 1.0)) * facing(half * times).im / facing(half).im
        };
        Self { place: self.place * sum, heading: self.heading * times }
    }
}

#[derive(Debug)]
pub(crate) struct RootPath {
    /// X, z and heading in each frame.
    frames: Vec<[f32; 3]>,
    hertz: f64,
    /// In its own heading.
    pub mean_velocity: Vec3,
    pub mean_turn_rate: f32,
}

impl RootPath {
    pub(crate) fn new(clip: &MuscleClip, is_smooth: bool) -> Self {
        let mut frames: Vec<[f32; 3]> = Vec::with_capacity(clip.frame_count());
        for frame in clip.frames() {
            let previous = frames.last().map(|[.., heading]| *heading);
            let Rigid { position, rotation } =
                retarget::root_of(&frame.pose, RootParts::default().of_clip(clip), previous);
            frames.push([
                position.x,
                position.z,
                rotation::unwrap(rotation::heading(rotation), previous.unwrap_or(0.0)),
            ]);
        }
        let (mean_velocity, mean_turn_rate) = Default::default();
        let mut path = Self { frames, hertz: clip.info().rate.hertz(), mean_velocity, mean_turn_rate };
        if !clip.info().in_pose.heading {
            path.straighten(clip.duration_s());
        }
        if is_smooth {
            path.smooth();
        }
        let times_s: Vec<f64> = clip.frame_times().collect();
        for &[from_s, to_s] in times_s.array_windows() {
            let (step, turn) = path.travel(from_s, to_s, 0.0);
            path.mean_velocity += step / clip.duration_s() as f32;
            path.mean_turn_rate += turn / clip.duration_s() as f32;
        }
        path
    }

    /// Gives a clip that only sways about one heading that heading throughout. Otherwise a character would keep
    /// whatever sway it started on, and veer by that for good.
    fn straighten(&mut self, duration_s: f64) {
        let (first, last) = (self.at(0.0), self.at(duration_s));
        let (start, end) = (self.frames[0][2], self.frames[self.frames.len() - 1][2]);
        let straight = rotation::unwrap(rotation::heading(retarget::squared_up(first, last)), start);
        if (end - start).abs() < SAME_HEADING
            && self.frames.iter().all(|[.., heading]| (heading - straight).abs() < WIDEST_SWAY)
        {
            self.frames.iter_mut().for_each(|[.., heading]| *heading = straight);
        }
    }

    /// Takes the sway of each step out. The ends stay where they are, and so a loop's cycle does.
    fn smooth(&mut self) {
        for (part, sigma_s) in SWAY_S.into_iter().enumerate() {
            let (sigma, last) = (sigma_s * self.hertz as f32, self.frames.len() - 1);
            let (value, reach) = (|frame: usize| self.frames[frame][part], last.min((4.0 * sigma) as usize));
            let before = (1..=reach).rev().map(|frame| 2.0 * value(0) - value(frame));
            let after = (1..=reach).map(|frame| 2.0 * value(last) - value(last - frame));
            let extended: Vec<f32> = before.chain((0..=last).map(value)).chain(after).collect();
            let smoothed = filter::gaussian(&extended, sigma);
            self.frames.iter_mut().zip(&smoothed[reach..]).for_each(|(frame, &value)| frame[part] = value);
        }
    }

    #[inline(always)]
    fn root(&self, time_s: f64) -> Root {
        let (at, last) = ((time_s * self.hertz).max(0.0), self.frames.len() - 1);
        let index = at as u32;
        let (from, to) = (self.frames[last.min(index as usize)], self.frames[last.min(index as usize + 1)]);
        let mix = |n: usize| f64::from(from[n]) + f64::from(to[n] - from[n]) * (at - f64::from(index));
        Root { place: Complex::new(mix(1), mix(0)), heading: mix(2) }
    }

    #[inline(always)]
    pub(crate) fn at(&self, time_s: f64) -> Rigid {
        let root = self.root(time_s);
        let (sine, cosine) = lanes::sin_cos(root.heading as f32 * 0.5);
        Rigid { position: root.position(), rotation: rotation::from_xyzw_unchecked([0.0, sine, 0.0, cosine]) }
    }

    /// The step and the turn from one time to another that is `loops` loops later, in the heading at the first.
    #[inline(always)]
    pub(crate) fn travel(&self, from_s: f64, to_s: f64, loops: f64) -> (Vec3, f32) {
        let (from, to) = (self.root(from_s), self.root(to_s));
        let step = if loops == 0.0 {
            let (sine, cosine) = lanes::sin_cos(-from.heading as f32);
            Root {
                place: (to.place - from.place) * Complex::new(cosine.into(), sine.into()),
                heading: to.heading - from.heading,
            }
        } else {
            self.across_seam(from, to, loops)
        };
        (step.position(), step.heading as f32)
    }

    #[cold]
    fn across_seam(&self, from: Root, to: Root, loops: f64) -> Root {
        let since_start = |root| self.root(0.0).inverse().then(root);
        let cycle = since_start(self.root(self.frames.len() as f64 / self.hertz));
        since_start(from).inverse().then(cycle.repeated(loops)).then(since_start(to))
    }
}
