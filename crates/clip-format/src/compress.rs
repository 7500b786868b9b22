//! Chooses each curve's step so that nothing on the source rig moves further than a tolerance.

use anim_math::{Rigid, Transform, filter};
use anim_scene::JointKind;
use muscle_space::{Bone, Limb, Placement, Posture, Rig};

use crate::curve::{Curve, LARGEST_LEVEL, Step};
use crate::frame::{Column, Frame};
use crate::table::Table;
use crate::{MuscleClip, Row};

/// Skin is taken to lie this far from each joint, at human size.
const SKIN_M: f32 = 0.03;
/// Eighths keep a weight on its own side of one half.
const CONTACT_STEP: f32 = 0.125;
/// How many frames are used to learn how far each curve moves things.
const LEVER_FRAMES: usize = 24;
/// The most other roundings that are tried in a frame whose errors happen to add up. Without them, the unluckiest
/// frame would set the steps of all.
const ROUNDINGS: u32 = 64;
/// Many frames end just under the limit, so it leaves room for other rigs and for the rounding of whoever plays the clip.
const MARGIN: f32 = 0.86;

impl MuscleClip {
    /// The clip with each curve stored as coarsely as `tolerance_m` allows.
    ///
    /// On `rig`, which should be its source, no joint, no goal and no point 3 cm from one then moves further than the
    /// tolerance in any frame, by either placement. Both lengths are at human size. A tolerance of zero, or one too
    /// fine for single precision, keeps every value exactly. The same input gives the same result on every processor.
    #[must_use]
    pub fn compressed(&self, rig: &Rig, tolerance_m: f32) -> Self {
        if !(tolerance_m > 0.0 && tolerance_m.is_finite()) {
            return self.clone();
        }
        let mut search = Search::new(self, rig, tolerance_m * rig.size() * MARGIN);
        let mut best = None;
        // A step of `share` times the tolerance over the lever. Many curves add up, so about a half usually holds.
        let (mut holds, mut fails) = (0.0, 2.0);
        for _ in 0..9 {
            let share = (holds + fails) / 2.0;
            let mut curves = search.quantised(share);
            if search.mend(&mut curves) {
                holds = share;
                best = Some(curves);
            } else {
                fails = share;
            }
        }
        best.map_or_else(
            || self.clone(),
            |curves| Self { table: Table::new(&curves, &self.layout.slots(), self.frame_count()), ..self.clone() },
        )
    }

    /// The furthest that any joint or goal of `rig`, or any point 3 cm from one, is apart between two clips of the same
    /// length. Both lengths are at human size.
    pub fn distance_m(&self, other: &Self, rig: &Rig) -> f32 {
        let (mut own, mut others) = (Gauge::new(rig), Gauge::new(rig));
        let distance = |(a, b): (Frame, Frame)| own.place(&a).distance(others.place(&b));
        self.frames().zip(other.frames()).map(distance).fold(0.0, f32::max) / rig.size()
    }
}

/// Everything that is checked of one frame.
struct Gauge<'a> {
    rig: &'a Rig,
    /// The joints that a pose moves.
    joints: Vec<usize>,
    posture: Posture,
    pose: Vec<Transform>,
    places: Vec<Rigid>,
}

impl<'a> Gauge<'a> {
    fn new(rig: &'a Rig) -> Self {
        let skeleton = rig.skeleton();
        let mut joints = skeleton.subtree(rig.bones()[Bone::Hips].unwrap_or(0));
        joints.retain(|&joint| skeleton.joints()[joint].kind != JointKind::Holder);
        Self { rig, joints, posture: Posture::default(), pose: skeleton.rest_pose().to_vec(), places: Vec::new() }
    }

    fn place(&mut self, Frame { pose, .. }: &Frame) -> &Self {
        let rig = self.rig;
        self.places.clear();
        for placement in [Placement::Pelvis, Placement::CentreOfMass] {
            rig.play(pose, placement, &mut self.posture);
            self.places.extend(Limb::ALL.into_iter().filter_map(|limb| rig.goal(pose, placement, &self.posture, limb)));
            rig.write_local_pose(&self.posture, &mut self.pose);
            rig.skeleton().local_to_world(rig.description().to_model, &mut self.pose);
            let joints = self.joints.iter().map(|&joint| &self.pose[joint]);
            self.places.extend(joints.map(|joint| Rigid { position: joint.translation, rotation: joint.rotation }));
        }
        let goals = pose.goals.iter().flatten().map(|&goal| pose.body * goal);
        self.places.extend(goals.map(|goal| Rigid { position: goal.position * rig.mass_height_m(), ..goal }));
        self
    }

    fn distance(&self, other: &Self) -> f32 {
        let skin = SKIN_M * self.rig.size();
        let distance = |(a, b): (&Rigid, &Rigid)| {
            // A turn moves a point by at most twice the sine of half its angle, square to its axis.
            let (shift, swept) = (a.position - b.position, (a.rotation * b.rotation.inverse()).imag() * 2.0 * skin);
            (shift.norm_squared() + swept.norm_squared() + 2.0 * shift.cross(&swept).norm()).sqrt()
        };
        self.places.iter().zip(&other.places).map(distance).fold(0.0, f32::max)
    }
}

struct Search<'a> {
    clip: &'a MuscleClip,
    tolerance: f32,
    columns: Vec<Column>,
    slots: Vec<u8>,
    curves: Vec<Curve>,
    /// How far one unit of each curve moves the thing that it moves most.
    levers: Vec<f32>,
    gauges: [Gauge<'a>; 2],
    /// The frame that failed last is the likeliest to fail next, so checks start there.
    hardest_frame: usize,
}

impl<'a> Search<'a> {
    fn new(clip: &'a MuscleClip, rig: &'a Rig, tolerance: f32) -> Self {
        let (columns, slots, gauges) = (clip.layout.columns(), clip.layout.slots(), [Gauge::new(rig), Gauge::new(rig)]);
        let curves = clip.table.curves(&slots);
        let mut search = Self { clip, tolerance, columns, slots, curves, levers: Vec::new(), gauges, hardest_frame: 0 };
        search.levers = search.levers();
        search
    }

    fn row_of(&self, curves: &[Curve], frame: usize) -> Row {
        let mut row = Row::ZERO;
        self.slots.iter().zip(curves).for_each(|(&slot, curve)| row.0[usize::from(slot)] = curve.value(frame));
        row
    }

    fn frame_of(&self, row: &Row) -> Frame {
        let mut frame = Frame::default();
        self.clip.layout.unflatten(row, &mut frame);
        frame.pose.proportions = self.clip.proportions;
        frame
    }

    fn levers(&mut self) -> Vec<f32> {
        const NUDGE: f32 = 1.0 / 64.0;
        let frames = self.clip.frame_count();
        let mut moves = vec![Vec::new(); self.curves.len()];
        for frame in (0..frames).step_by(frames.div_ceil(LEVER_FRAMES)) {
            let mut row = self.row_of(&self.curves, frame);
            let exact = self.frame_of(&row);
            self.gauges[0].place(&exact);
            for (slot, moves) in self.slots.iter().map(|&slot| usize::from(slot)).zip(&mut moves) {
                let value = row.0[slot];
                row.0[slot] += NUDGE;
                let nudged = self.frame_of(&row);
                row.0[slot] = value;
                let [exact, other] = &mut self.gauges;
                moves.push(other.place(&nudged).distance(exact) / NUDGE);
            }
        }
        // A muscle that this rig lacks moves nothing here, but must still be kept well enough for other rigs.
        let least = 0.3 * SKIN_M * self.gauges[0].rig.size();
        moves.into_iter().map(|moves| filter::percentile(moves, 0.9).unwrap_or(0.0).max(least)).collect()
    }

    fn quantised(&self, share: f32) -> Vec<Curve> {
        let leg = self.gauges[0].rig.leg_length_m();
        let quantise = |((curve, column), lever): ((&Curve, &Column), &f32)| {
            let size = match column {
                Column::Contact => CONTACT_STEP,
                Column::Support => self.tolerance / leg,
                _ => share * self.tolerance / lever,
            };
            let Some(step) = Step::at_most(size).filter(|_| !matches!(curve, Curve::Constant(_))) else {
                return curve.clone();
            };
            let levels: Vec<i32> = (0..self.clip.frame_count()).map(|frame| step.level(curve.value(frame))).collect();
            match levels[..] {
                _ if levels.iter().any(|level| level.saturating_abs() > LARGEST_LEVEL) => curve.clone(),
                [first, ..] if levels.iter().all(|&level| level == first) => {
                    Curve::Constant(first as f32 * step.size())
                }
                _ => Curve::Quantised(step, levels),
            }
        };
        self.curves.iter().zip(&self.columns).zip(&self.levers).map(quantise).collect()
    }

    /// Rounds anew each frame that is beyond the tolerance, and says whether that has brought all within it.
    fn mend(&mut self, curves: &mut [Curve]) -> bool {
        let start = self.hardest_frame;
        (start..self.clip.frame_count()).chain(0..start).all(|frame| {
            self.hardest_frame = frame;
            self.mend_frame(curves, frame)
        })
    }

    fn mend_frame(&mut self, curves: &mut [Curve], frame: usize) -> bool {
        let (exact, mut best) = (self.row_of(&self.curves, frame), self.row_of(curves, frame));
        let exact_frame = self.frame_of(&exact);
        self.gauges[0].place(&exact_frame);
        let mut least_error = self.error(&best);
        for attempt in 1..=ROUNDINGS {
            if least_error <= self.tolerance {
                break;
            }
            let other = self.rounded_anew(curves, &exact, best, attempt);
            let error = self.error(&other);
            if error < least_error {
                best = other;
                least_error = error;
            }
        }
        for (curve, &slot) in curves.iter_mut().zip(&self.slots) {
            if let Curve::Quantised(step, levels) = curve {
                levels[frame] = step.level(best.0[usize::from(slot)]).clamp(-LARGEST_LEVEL, LARGEST_LEVEL);
            }
        }
        least_error <= self.tolerance
    }

    /// How far `row` is from the frame that the first gauge has.
    fn error(&mut self, row: &Row) -> f32 {
        let coarse = self.frame_of(row);
        let [exact, other] = &mut self.gauges;
        exact.distance(other.place(&coarse))
    }

    /// `row` with a scattered quarter of its values nudged up or down before they are rounded.
    fn rounded_anew(&self, curves: &[Curve], exact: &Row, mut row: Row, attempt: u32) -> Row {
        /// In steps.
        const NUDGES: [f32; 2] = [0.2, -0.2];
        for ((curve, column), &slot) in curves.iter().zip(&self.columns).zip(&self.slots) {
            let scattered = (attempt << 8 | u32::from(slot)).wrapping_mul(0x9E37_79B9);
            let eighth = (scattered ^ scattered >> 15).wrapping_mul(0x85EB_CA6B) >> 29;
            let is_free = !matches!(column, Column::Contact | Column::Support);
            if let (Some(step), Some(nudge), true) = (curve.step(), NUDGES.get(eighth as usize), is_free) {
                let slot = usize::from(slot);
                row.0[slot] = step.level(exact.0[slot] + nudge * step.size()) as f32 * step.size();
            }
        }
        row
    }
}
