//! The way that a clip's root goes over the ground, in leg lengths.

use anim_math::lanes::{Lane, V3, Yaw};
use anim_math::nalgebra::Complex;
use anim_math::{Floor, Rigid, Vec3, filter, lanes, rotation};
use clip_format::MuscleClip;

use crate::span::Playhead;
use crate::stated_root;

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

/// Where a root has come to, and what it gained on the way there.
#[derive(Clone, Copy, Default)]
pub(crate) struct RootStep {
    /// On the clip's floor.
    pub position: Vec3,
    pub heading: f32,
    pub gain: Gain,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Gain {
    x: f32,
    z: f32,
    pub turn: f32,
    /// The heading that it set out with, in the space of x and z.
    start_heading: f32,
}

impl RootStep {
    /// The way that each lane's root went, in the heading that it set out with.
    #[inline(always)]
    pub(crate) fn in_own_heading<'a, L: Lane>(lanes: L, step: impl Fn(usize) -> &'a Self) -> V3<L> {
        let (x, z) = (lanes.gather(|lane| step(lane).gain.x), lanes.gather(|lane| step(lane).gain.z));
        Yaw::about(-lanes.gather(|lane| step(lane).gain.start_heading)).rotate(V3::new(x, lanes.constant(0.0), z))
    }
}

#[derive(Debug)]
pub(crate) struct RootPath {
    floor: Floor,
    /// X, z and heading in each frame.
    frames: Vec<Vec3>,
    /// How much of that it goes in each frame without the body, for a cycle that plays in place.
    pub treadmill: Vec3,
    /// In its own heading.
    pub mean_velocity: Vec3,
    pub mean_turn_rate: f32,
}

impl RootPath {
    pub(crate) fn new(clip: &MuscleClip, is_smooth: bool) -> Self {
        let (body, floor) = (stated_root::of_body(clip), clip.info().floor);
        // Steering matches frames by the way that the body goes.
        let stated = if is_smooth { None } else { stated_root::stated(clip, &body) };
        let treadmill = if is_smooth { Vec3::zeros() } else { stated_root::treadmill(clip) };
        let is_guessed = stated.is_none() && !clip.info().in_pose.heading;
        let (mean_velocity, mean_turn_rate) = Default::default();
        let mut path = Self { floor, frames: stated.unwrap_or(body), treadmill, mean_velocity, mean_turn_rate };
        if is_guessed {
            path.straighten();
        }
        for (frame, root) in path.frames.iter_mut().enumerate() {
            *root += Vec3::new(treadmill.x, treadmill.z, 0.0) * frame as f32;
        }
        if is_smooth {
            path.smooth(clip.info().rate.hertz());
        }
        for frame in 1..clip.frame_count() {
            let (step, turn) = path.travel(Playhead::of_frame(frame - 1), Playhead::of_frame(frame));
            path.mean_velocity += step / clip.duration_s() as f32;
            path.mean_turn_rate += turn / clip.duration_s() as f32;
        }
        path
    }

    /// Gives a clip that only sways about one heading that heading throughout. Otherwise a character would keep
    /// whatever sway it started on, and veer by that for good.
    fn straighten(&mut self) {
        let last = self.frames.len() - 1;
        let (start, end) = (self.frames[0].z, self.frames[last].z);
        let squared_up = clip_edit::squared_up(self.at((0, 0.0)), self.at((last, 0.0)));
        let straight = rotation::unwrap(rotation::heading(squared_up), start);
        if (end - start).abs() < SAME_HEADING && self.frames.iter().all(|root| (root.z - straight).abs() < WIDEST_SWAY)
        {
            self.frames.iter_mut().for_each(|root| root.z = straight);
        }
    }

    /// Takes the sway of each step out. The ends stay where they are, and so a loop's cycle does.
    fn smooth(&mut self, hertz: f64) {
        for (part, sigma_s) in SWAY_S.into_iter().enumerate() {
            let (sigma, last) = (sigma_s * hertz as f32, self.frames.len() - 1);
            let (value, reach) = (|frame: usize| self.frames[frame][part], last.min((4.0 * sigma) as usize));
            let before = (1..=reach).rev().map(|frame| 2.0 * value(0) - value(frame));
            let after = (1..=reach).map(|frame| 2.0 * value(last) - value(last - frame));
            let extended: Vec<f32> = before.chain((0..=last).map(value)).chain(after).collect();
            let smoothed = filter::gaussian(&extended, sigma);
            self.frames.iter_mut().zip(&smoothed[reach..]).for_each(|(frame, &value)| frame[part] = value);
        }
    }

    /// X, z and heading in the frame before a moment, and what they have gained since. Kept apart, the two are precise
    /// enough for a step however far the clip has gone.
    #[inline(always)]
    fn parts(&self, (frame, weight): (usize, f32)) -> [Vec3; 2] {
        let (from, to) = (self.frames[frame], self.frames.get(frame + 1).unwrap_or(&self.frames[frame]));
        [from, (to - from) * weight]
    }

    #[inline(always)]
    pub(crate) fn at(&self, at: (usize, f32)) -> Rigid {
        let [before, gained] = self.parts(at);
        let [x, z, heading] = (before + gained).into();
        let (sine, cosine) = lanes::sin_cos(heading * 0.5);
        Rigid { position: Vec3::new(x, 0.0, z), rotation: rotation::from_xyzw_unchecked([0.0, sine, 0.0, cosine]) }
    }

    #[inline(always)]
    pub(crate) fn step(&self, from: Playhead, to: Playhead) -> RootStep {
        let (start, end) = (self.parts(from.at), self.parts(to.at));
        let gain = if from.loops == to.loops {
            let [x, z, turn] = ((end[0] - start[0]) + (end[1] - start[1])).into();
            Gain { x, z, turn, start_heading: start[0].z + start[1].z }
        } else {
            self.across_seam(from.at, to.at, to.loops - from.loops)
        };
        let [x, z, heading] = (end[0] + end[1]).into();
        let mut position = Vec3::new(x, 0.0, z) - self.treadmill * (to.at.0 as i32 as f32 + to.at.1);
        position.y = self.floor.height_under(position);
        RootStep { position, heading, gain }
    }

    /// The way and the turn from one moment to another, in the heading at the first.
    pub(crate) fn travel(&self, from: Playhead, to: Playhead) -> (Vec3, f32) {
        let step = self.step(from, to);
        (RootStep::in_own_heading(0.0, |_| &step).into(), step.gain.turn)
    }

    #[cold]
    fn across_seam(&self, from: (usize, f32), to: (usize, f32), loops: f64) -> Gain {
        let root = |at| {
            let [before, gained] = self.parts(at);
            let [x, z, heading] = (before.cast::<f64>() + gained.cast()).into();
            Root { place: Complex::new(z, x), heading }
        };
        let since_start = |at| root((0, 0.0)).inverse().then(root(at));
        let cycle = since_start((self.frames.len() - 1, 0.0));
        let step = since_start(from).inverse().then(cycle.repeated(loops)).then(since_start(to));
        Gain { x: step.place.im as f32, z: step.place.re as f32, turn: step.heading as f32, start_heading: 0.0 }
    }
}
