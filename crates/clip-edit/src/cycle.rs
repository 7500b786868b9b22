//! Finding the part of a clip that makes the best loop.

use anim_math::{Rigid, Side, Vec3};
use anim_scene::SourceKind;
use clip_format::MuscleClip;
use muscle_space::{Bone, Placement, Posture, Rig};

use crate::grounding::ground_under;
use crate::{EditError, RootParts, root_of};

/// A cycle that turns by less than this is meant to go straight.
pub(crate) const STRAIGHT: f32 = 0.26;

/// The part of a clip that makes the best loop, and how good a loop that is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cycle {
    /// Its first and last frame.
    pub frames: std::ops::RangeInclusive<usize>,
    /// The furthest that a joint of a plain adult is from itself at the two ends. Closing the seam bends it so far.
    pub seam_m: f32,
    /// How far the body turns in it, about +Y.
    pub turn: f32,
}

impl Cycle {
    /// The best one of a clip.
    pub fn of(clip: &MuscleClip) -> Result<Self, EditError> {
        best(clip, clip.info().profile.kind == SourceKind::Authored).ok_or(EditError::NoCycle)
    }

    /// The best stride or stand within it, even if it was keyed to loop as a whole.
    pub fn within(clip: &MuscleClip) -> Result<Self, EditError> {
        best(clip, false).ok_or(EditError::NoCycle)
    }

    /// Whether its loop goes straight. Otherwise it goes round in a circle.
    pub fn is_straight(&self) -> bool {
        self.turn.abs() < STRAIGHT
    }
}

const WATCHED: [Bone; 12] = {
    use Bone::*;
    [
        Hips,
        Head,
        LeftLowerArm,
        RightLowerArm,
        LeftHand,
        RightHand,
        LeftLowerLeg,
        RightLowerLeg,
        LeftFoot,
        RightFoot,
        LeftToes,
        RightToes,
    ]
};

/// Two moments are compared by where the joints are, and by where they will be this much later.
const LOOK_AHEAD_S: f32 = 0.1;
/// Starts are tried at this rate, and ends in every frame.
const STARTS_HZ: f32 = 30.0;
/// A keyed clip whose ends are this near was made as a loop.
const MEETING_M: f32 = 0.03;
const LONGEST_STRIDE_S: f32 = 4.0;
/// A loop without steps, such as an idle, lasts this long if the clip allows.
const IDLE_S: [f32; 2] = [2.0, 8.0];
/// What a foot that is planted at only one end counts for, and a radian of turn, in metres that joints are apart.
const CONTACT_COST_M: f32 = 0.03;
const TURN_COST_M: f32 = 0.05;

/// One frame on a plain adult.
struct Candidate {
    /// Relative to the root.
    points: [Vec3; WATCHED.len()],
    /// How far each is about to move, in the root's heading.
    moves: [Vec3; WATCHED.len()],
    heading: f32,
    planted: [bool; 2],
    /// Since the first frame: each foot's steps, and how far the joints have moved about the root.
    steps: [usize; 2],
    stir_m: f64,
}

impl Candidate {
    fn distance_m(&self, other: &Self) -> f32 {
        let pairs = self.points.iter().zip(&other.points).chain(self.moves.iter().zip(&other.moves));
        let gap_m = (pairs.map(|(a, b)| (a - b).norm_squared()).sum::<f32>() / WATCHED.len() as f32).sqrt();
        let unlike = (0..2).filter(|&side| self.planted[side] != other.planted[side]).count();
        gap_m + CONTACT_COST_M * unlike as f32 + TURN_COST_M * (other.heading - self.heading).abs()
    }
}

/// A frame as it is played, before its neighbours are known.
struct Posed {
    world: [Vec3; WATCHED.len()],
    to_root: Rigid,
    heading: f32,
    planted: [bool; 2],
}

fn moments(clip: &MuscleClip) -> Vec<Candidate> {
    let (rig, mut posture) = (Rig::standard(), Posture::default());
    let headings = crate::headings(clip.frames().map(|frame| frame.pose.body.rotation));
    let mut tracks = Vec::with_capacity(clip.frame_count());
    for (mut frame, heading) in clip.frames().zip(headings) {
        frame.pose.stand_on(&clip.info().floor);
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        let mut root = root_of(&frame.pose, RootParts::default(), Some(heading));
        root.position *= rig.travel_unit_m(&frame.pose, Placement::Pelvis);
        root.position.y = ground_under(&frame) * rig.leg_length_m();
        let contacts = frame.grounding.unwrap_or_default().contacts;
        let planted = Side::BOTH.map(|side| contacts[side.index()].max(contacts[2 + side.index()]) > 0.5);
        let world = WATCHED.map(|bone| posture.position(bone));
        tracks.push(Posed { world, to_root: root.inverse(), heading, planted });
    }

    let (rate, mut moments) = (clip.info().rate, Vec::<Candidate>::with_capacity(tracks.len()));
    for (frame, &Posed { world, to_root, heading, planted }) in tracks.iter().enumerate() {
        let (before, after) =
            (frame.saturating_sub(rate.whole_frames(0.03)), (frame + rate.whole_frames(0.03)).min(tracks.len() - 1));
        let factor = rate.frames(LOOK_AHEAD_S) / (after - before).max(1) as f32;
        let moves =
            std::array::from_fn(|n| to_root.rotation * (tracks[after].world[n] - tracks[before].world[n]) * factor);
        let mut moment = Candidate {
            points: world.map(|point| to_root.point(point)),
            moves,
            heading,
            planted,
            steps: [0; 2],
            stir_m: 0.0,
        };
        if let Some(last) = moments.last() {
            let stir: f32 = last.points.iter().zip(&moment.points).map(|(a, b)| (a - b).norm()).sum();
            moment.stir_m = last.stir_m + f64::from(stir) / WATCHED.len() as f64;
            moment.steps = [0, 1].map(|side| last.steps[side] + usize::from(planted[side] && !last.planted[side]));
        }
        moments.push(moment);
    }
    moments
}

/// The frames whose two ends are most alike for how lively they are. Where the feet step, each steps once in them.
/// `None` if the clip has fewer than three frames.
fn best(clip: &MuscleClip, may_be_whole: bool) -> Option<Cycle> {
    let (moments, rate) = (moments(clip), clip.info().rate);
    let last = moments.len() - 1;
    let search = |shortest: usize, longest: usize, fits: &dyn Fn([usize; 2]) -> bool| {
        let starts = (0..last).step_by(rate.whole_frames(STARTS_HZ.recip()));
        let spans =
            starts.flat_map(|start| (start + shortest.max(2)..=last.min(start + longest)).map(move |end| (start, end)));
        let costs = spans.filter_map(|(start, end)| {
            let (from, to) = (&moments[start], &moments[end]);
            fits([0, 1].map(|side| to.steps[side] - from.steps[side])).then(|| {
                let stir_m_s = (to.stir_m - from.stir_m) / rate.time_s(end - start);
                ((from.distance_m(to) + 0.002) / (stir_m_s as f32 + 0.02), start..=end)
            })
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, span)| span)
    };
    let [shortest, longest] = IDLE_S.map(|seconds| rate.whole_frames(seconds));
    let apart_m = |from: usize, to: usize| {
        moments[from].points.iter().zip(&moments[to].points).map(|(a, b)| (a - b).norm()).fold(0.0, f32::max)
    };
    // Many exporters leave out the last frame of a loop, which repeats the first.
    let ends_meet = last >= 2 && apart_m(0, last) < MEETING_M + 1.5 * apart_m(last - 1, last);
    let frames = (ends_meet && may_be_whole)
        .then_some(0..=last)
        .or_else(|| search(rate.whole_frames(0.3), rate.whole_frames(LONGEST_STRIDE_S), &|steps| steps == [1, 1]))
        .or_else(|| search(shortest.min(last / 2), longest.max(2), &|_| true))?;
    let (start, end) = frames.clone().into_inner();
    Some(Cycle { frames, seam_m: apart_m(start, end), turn: moments[end].heading - moments[start].heading })
}
