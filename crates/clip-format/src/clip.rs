//! The clip in memory.

use crate::packed::RUN;
use crate::row::{GROUNDING, Row};
use anim_math::{Floor, FrameRate, HUMAN_LEG_M, Vec3};
use anim_scene::Profile;
use fearless_simd::Simd;
use muscle_space::{Bone, MuscleSet, Proportions};

use crate::curve::{Curve, LARGEST_VALUE};
use crate::frame::{Frame, Layout};
use crate::table::Table;
use crate::{ClipError, Event, Touch, Track};

/// What a clip holds besides its curves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its name.
    pub name: String,
    /// The rate of its frames.
    pub rate: FrameRate,
    /// Whether its last frame leads into its second.
    pub looping: bool,
    /// The floor that the source stood on, in leg lengths.
    pub floor: Floor,
    /// The source's leg length.
    pub leg_length_m: f32,
    /// Its events. A clip keeps them in order of time.
    pub events: Vec<Event>,
    /// The source's [`trunk_axes`](muscle_space::Rig::trunk_axes), if they are known.
    pub trunk_axes: Option<muscle_space::TrunkAxes>,
    /// What its maker meant to stay in the pose.
    pub in_pose: InPose,
    /// Where the source's bones were in its T-pose, in metres, without eyes, jaw and fingers. It is empty if that is
    /// not known. With it, the clip tells where on the body a hand touches.
    pub stance: Vec<(Bone, Vec3)>,
    /// What the body rests on and touches, if that has been found or given.
    pub touches: Option<Vec<Touch>>,
    /// The kind of its source, and what may be repaired as its feet are planted.
    pub profile: Profile,
}

/// The parts of the body's motion that are never root motion. It is what Unity calls "Bake Into Pose".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InPose {
    /// Its rise and fall.
    pub height: bool,
    /// Its way over the ground.
    pub travel: bool,
    /// Its turn about the vertical.
    pub heading: bool,
}

impl ClipInfo {
    /// For a clip that doesn't loop, of a person who stands on y = 0.
    pub fn new(name: impl Into<String>, rate: FrameRate) -> Self {
        Self {
            name: name.into(),
            rate,
            looping: false,
            floor: Floor::default(),
            leg_length_m: HUMAN_LEG_M,
            events: Vec::new(),
            trunk_axes: None,
            in_pose: InPose::default(),
            stance: Vec::new(),
            touches: None,
            profile: Profile::default(),
        }
    }

    pub(crate) fn checked(mut self, proportions: Proportions) -> Result<Self, ClipError> {
        let is_length = |value: f32| (1e-6..=1e6).contains(&value);
        let is_ratio = |value: f32| (1e-3..=1e3).contains(&value);
        let Floor { height, slope_x, slope_z } = self.floor;
        let checks = [
            ("leg length", is_length(self.leg_length_m)),
            ("build", is_ratio(proportions.hip_width) && is_ratio(proportions.mass_height)),
            ("list of trunk axes", self.trunk_axes.iter().flatten().all(|axis| axis.norm() < 1.01)),
            ("stance", self.stance.iter().flat_map(|(_, position)| position).all(|x| x.abs() <= LARGEST_VALUE)),
            ("list of touches", self.touches.iter().flatten().all(Touch::is_sound)),
            ("floor", height.abs() <= LARGEST_VALUE && slope_x.abs() <= 1.0 && slope_z.abs() <= 1.0),
            (
                "list of events",
                self.events.iter().all(|event| event.time_s.is_finite() && event.name.len() <= Event::LONGEST_NAME),
            ),
        ];
        if let Some((what, _)) = checks.into_iter().find(|(_, holds)| !holds) {
            return Err(ClipError::Info(what));
        }
        self.events.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        Ok(self)
    }
}

/// A humanoid motion at a fixed rate. It has at least one frame, and every value is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct MuscleClip {
    pub(crate) info: ClipInfo,
    pub(crate) proportions: Proportions,
    pub(crate) layout: Layout,
    pub(crate) table: Table,
    pub(crate) named_curves: Vec<(String, Curve)>,
    pub(crate) tracks: Vec<Track>,
    /// Optional parts of the file that this release doesn't know, kept so that saving loses nothing.
    pub(crate) sections: Vec<(u32, Vec<u8>)>,
}

impl MuscleClip {
    /// Its name, rate, floor and events.
    pub fn info(&self) -> &ClipInfo {
        &self.info
    }

    /// The same curves under another name, rate, floor, loop flag or events.
    pub fn with_info(self, info: ClipInfo) -> Result<Self, ClipError> {
        Ok(Self { info: info.checked(self.proportions)?, ..self })
    }

    /// How many sections it holds that this release doesn't know. They last for as long as its frames are unchanged.
    pub fn unknown_section_count(&self) -> usize {
        self.sections.len()
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.table.frames()
    }

    /// The time from its first frame to its last.
    pub fn duration_s(&self) -> f64 {
        self.info.rate.time_s(self.frame_count() - 1)
    }

    /// The muscles that its source had.
    pub fn muscles(&self) -> MuscleSet {
        self.layout.muscles
    }

    /// One frame, or the last if there are fewer.
    pub fn frame(&self, index: usize) -> Frame {
        let mut frame = Frame::default();
        self.read(index, 0.0, &mut frame);
        frame
    }

    /// Every frame.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + '_ {
        (0..self.frame_count()).map(|index| self.frame(index))
    }

    /// The time of every frame.
    pub fn frame_times(&self) -> impl ExactSizeIterator<Item = f64> + Clone + '_ {
        (0..self.frame_count()).map(|frame| self.info.rate.time_s(frame))
    }

    /// Writes the moment `time_s` into `frame`. Before the start and past the end, the clip holds still.
    #[inline]
    pub fn sample(&self, time_s: f64, frame: &mut Frame) {
        let (index, weight) = self.locate(time_s);
        self.read(index, weight, frame);
    }

    /// The names of its curves that are not muscles.
    pub fn curve_names(&self) -> impl Iterator<Item = &str> {
        self.named_curves.iter().map(|(name, _)| name.as_str())
    }

    /// The value of a curve that is not a muscle, by its place among [`curve_names`](Self::curve_names).
    pub fn sample_curve(&self, curve: usize, time_s: f64) -> Option<f32> {
        let ((_, curve), (index, weight)) = (self.named_curves.get(curve)?, self.locate(time_s));
        let [from, to] = [index, (index + 1).min(self.frame_count() - 1)].map(|frame| curve.value(frame));
        Some(from + (to - from) * weight)
    }

    /// The memory that it takes.
    pub fn size_in_memory(&self) -> usize {
        let events = self.info.events.iter().map(|event| size_of::<Event>() + event.name.len());
        let values = |curve: &Curve| if matches!(curve, Curve::Constant(_)) { 0 } else { 4 * self.frame_count() };
        let curves =
            self.named_curves.iter().map(|(name, curve)| size_of::<(String, Curve)>() + name.len() + values(curve));
        let sections = self.sections.iter().map(|section| size_of_val(section) + section.1.len());
        let tracks = self.tracks.iter().map(|track| size_of::<Track>() + size_of_val(track.values()));
        size_of::<Self>()
            + self.info.name.len()
            + size_of_val(&self.info.stance[..])
            + self.info.touches.as_deref().map_or(0, size_of_val)
            + self.table.heap_bytes()
            + events.chain(curves).chain(sections).chain(tracks).sum::<usize>()
    }

    #[inline(always)]
    pub(crate) fn locate(&self, time_s: f64) -> (usize, f32) {
        // The nudge lands a frame's own time on that frame. The cast turns NaN, and all before the start, into zero.
        let (at, last) = (time_s * self.info.rate.hertz() + 1e-9, self.frame_count() as u32 - 1);
        let index = last.min(at as u32);
        let weight = (at - f64::from(index)) as f32;
        (index as usize, if weight >= 1e-8 && index < last { weight } else { 0.0 })
    }

    #[inline]
    fn read(&self, index: usize, weight: f32, frame: &mut Frame) {
        self.layout.unflatten(&self.table.row(index, weight), frame);
        frame.pose.proportions = self.proportions;
    }
}

impl Row {
    /// The bare numbers of a moment, for a run time that takes only some. A part that the clip lacks is zero.
    pub fn of(clip: &MuscleClip, (frame, weight): (usize, f32)) -> Self {
        clip.table.row(frame, weight)
    }

    /// The frame before a moment, and how far that is on the way to the next.
    #[inline(always)]
    pub fn locate(clip: &MuscleClip, time_s: f64) -> (usize, f32) {
        clip.locate(time_s)
    }

    /// Only the muscles, the pelvis and the grounding, decoded where they will be blended.
    #[inline(always)]
    pub fn short<'a>(
        simd: impl Simd,
        clip: &MuscleClip,
        (frame, weight): (usize, f32),
        slots: &'a mut [f32; Self::SHORT],
    ) -> Row<&'a [f32; Self::SHORT]> {
        slots[..GROUNDING.end.next_multiple_of(RUN)].fill(0.0);
        clip.table.write_row(simd, frame, weight, slots);
        Row(slots)
    }
}
