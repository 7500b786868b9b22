//! The touches as the solve takes them: which are in force at a moment, how strongly, and with what gap.

use anim_math::{Side, curve};
use clip_format::{BodyPart, Rest, Touch};

use crate::labels::{PALMS_APART_M, SHORTEST_S};
use crate::performer::{Performance, Performer};
use crate::skin::Nearness;

/// A touch is prepared and let go over this time. Meanwhile the part keeps its source's distance, so nothing sticks.
const EASING_S: f32 = 0.35;
/// A wrist this far under its shoulder bears weight, and so has its palm down. Lengths are for 0.85 m legs.
const BEARING_M: f32 = 0.2;

pub(crate) struct Script {
    pub touches: Vec<Touch>,
    notes: Vec<Noted>,
    /// For each second of the clip, the touches that reach into it.
    by_second: Vec<Vec<usize>>,
}

/// What the source shows of one touch.
struct Noted {
    /// Its separation as it begins and as it ends.
    touching_m: [f32; 2],
    is_palm_up: bool,
    /// A touch that barely lasts barely counts, so that it can come and go without a jump.
    firmness: f32,
}

/// One touch at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub touch: Touch,
    /// It is greatest from the touch's start to its end.
    pub weight: f32,
    /// How far the source is from touching, for 0.85 m legs.
    pub gap_m: f32,
    pub is_palm_up: bool,
    /// Whether the source's skin gives it, and not a label.
    pub is_of_skin: bool,
}

impl Cue {
    /// For a hand on a part, where no label gives its times.
    pub(crate) fn lasting(hand: Side, part: BodyPart, weight: f32, gap_m: f32) -> Self {
        let touch = Touch::new((BodyPart::Hand(hand), Rest::Part(part)), f32::MIN, f32::MAX);
        Self { touch, weight, gap_m, is_palm_up: false, is_of_skin: false }
    }
}

/// A length that grows as the part leaves what it rests on.
fn separation_m(touch: &Touch, source: &Performance) -> f32 {
    let figure = &source.figure;
    match (touch.part, touch.on) {
        (BodyPart::Hand(side), Rest::Part(part)) => figure.core(part).locate(figure.palms[side.index()]).1.norm(),
        (BodyPart::Body, _) => source.lowest_m,
        (part, _) => figure.joint_of(part).y,
    }
}

impl Script {
    pub(crate) fn new(mut touches: Vec<Touch>, performer: &Performer, duration_s: f64) -> Self {
        touches.retain(|touch| touch.end_s >= 0.0 && f64::from(touch.start_s) <= duration_s + 1e-3);
        let mut by_second = vec![Vec::new(); duration_s as usize + 1];
        for (index, touch) in touches.iter().enumerate() {
            let seconds = by_second.iter_mut().take((touch.end_s + EASING_S) as usize + 1);
            seconds.skip((touch.start_s - EASING_S) as usize).for_each(|near| near.push(index));
        }
        let noted = |touch: &Touch| {
            let middle = performer.at(f64::from(touch.start_s + touch.end_s) / 2.0);
            let side = touch.part.side().unwrap_or(Side::Left);
            let under_shoulder_m =
                middle.figure.core(BodyPart::UpperArm(side)).at(0.0).y - middle.figure.joint_of(touch.part).y;
            let at_edges = [touch.start_s, touch.end_s].map(|edge_s| separation_m(touch, &performer.at(edge_s.into())));
            let is_clap = matches!(touch.on, Rest::Part(BodyPart::Hand(_)));
            // The clip's ends may have cut it short.
            let is_cut = touch.start_s <= 0.0 || f64::from(touch.end_s) >= duration_s - 1e-3;
            let lasts = curve::smoothstep(SHORTEST_S[0], SHORTEST_S[1], touch.end_s - touch.start_s);
            Noted {
                firmness: if is_clap || is_cut { 1.0 } else { lasts },
                touching_m: if is_clap { at_edges.map(|apart| apart.max(PALMS_APART_M)) } else { at_edges },
                is_palm_up: under_shoulder_m < BEARING_M && middle.palm_normals[side.index()].y > 0.0,
            }
        };
        Self { notes: touches.iter().map(noted).collect(), touches, by_second }
    }

    fn near(&self, time_s: f32) -> impl Iterator<Item = (usize, &Touch)> {
        self.by_second.get(time_s as usize).into_iter().flatten().map(|&index| (index, &self.touches[index]))
    }

    /// Each touch that overlaps the time within `reach_s` of a moment, with its index.
    pub(crate) fn around(&self, time_s: f32, reach_s: f32) -> impl Iterator<Item = (usize, &Touch)> {
        self.near(time_s).filter(move |(_, touch)| (touch.start_s - reach_s..=touch.end_s + reach_s).contains(&time_s))
    }

    /// A solve looks only at some moments. Each speaks for the time within `reach_s`, or a clap could fall between two.
    pub(crate) fn cues(&self, time_s: f32, reach_s: f32, source: &Performance) -> Vec<Cue> {
        let of_skin = |near: &Nearness| Cue {
            touch: Touch::new(near.kind, f32::MIN, f32::MAX),
            weight: near.pull.powi(2),
            gap_m: near.widest_gap_m(),
            is_palm_up: false,
            is_of_skin: true,
        };
        let cue = |(index, &touch): (usize, &Touch)| {
            let outside_s = (touch.start_s - time_s).max(time_s - touch.end_s);
            let Noted { touching_m, is_palm_up, firmness } = self.notes[index];
            let parted_m = separation_m(&touch, source) - touching_m[usize::from(time_s > touch.end_s)];
            let weight = firmness * (1.0 - curve::smoothstep(reach_s.min(EASING_S / 2.0), EASING_S, outside_s)).powi(2);
            let gap_m = if outside_s > 0.0 { parted_m.max(0.0) } else { 0.0 };
            (weight > 0.0).then_some(Cue { touch, weight, gap_m, is_palm_up, is_of_skin: false })
        };
        let labelled =
            self.near(time_s).filter(|(_, touch)| !source.skin.as_ref().is_some_and(|skin| skin.tells_of(touch)));
        source.skin.iter().flat_map(|skin| &skin.near).map(of_skin).chain(labelled.filter_map(cue)).collect()
    }
}
