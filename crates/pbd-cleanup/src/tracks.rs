use anim_math::{FrameRate, Rigid, Side, Vec3};

/// One leg, frame by frame. Positions are in metres with +Y up.
#[derive(Clone, Copy, Debug)]
pub struct LegTracks<'a> {
    /// Where the toe is.
    pub toe: &'a [Vec3],
    /// Whether it is planted.
    pub planted: &'a [bool],
    /// Its height when planted on whatever is under it: the floor, a stair or a rung. It never goes lower.
    pub min_height_m: &'a [f32],
    /// The rest of the leg, if the direct solve should keep it from overreaching and from crouching.
    pub reach: Option<LegReach<'a>>,
}

/// What the direct solve needs to know of a leg's length.
#[derive(Clone, Copy, Debug)]
pub struct LegReach<'a> {
    /// The hip joint, which moves with the pelvis.
    pub hip: &'a [Vec3],
    /// The ankle joint, which moves with the toe.
    pub ankle: &'a [Vec3],
    /// The distance between them that should be kept, which is usually what it is.
    pub span_m: &'a [f32],
    /// Thigh plus shin.
    pub length_m: f32,
}

/// The pelvis and both legs of a clip: finite, and of one length.
#[derive(Clone, Copy, Debug)]
pub struct BodyTracks<'a> {
    pub(crate) pelvis: &'a [Vec3],
    pub(crate) legs: [LegTracks<'a>; 2],
    pub(crate) rate: FrameRate,
    pub(crate) cycle: Option<Rigid>,
}

/// Why tracks can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TracksError {
    #[error("the {track} track has {found} frames, and the pelvis has {expected}")]
    UnequalTracks { track: String, found: usize, expected: usize },
    #[error("the {track} track is not finite at frame {frame}")]
    NotFinite { track: String, frame: usize },
}

/// The repaired tracks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Where the pelvis should be.
    pub pelvis: Vec<Vec3>,
    /// Where the left and the right toe should be.
    pub toes: [Vec<Vec3>; 2],
}

impl<'a> BodyTracks<'a> {
    /// The pelvis with the left and the right leg.
    pub fn new(pelvis: &'a [Vec3], legs: [LegTracks<'a>; 2], rate: FrameRate) -> Result<Self, TracksError> {
        let frames = pelvis.len();
        check("pelvis".into(), pelvis, frames, anim_math::is_finite)?;
        for (side, leg) in Side::BOTH.into_iter().zip(legs) {
            let name = |part| format!("{} {part}", side.name().to_lowercase());
            check(name("toe"), leg.toe, frames, anim_math::is_finite)?;
            check(name("planted"), leg.planted, frames, |_| true)?;
            check(name("minimum height"), leg.min_height_m, frames, |height| height.is_finite())?;
            if let Some(reach) = leg.reach {
                check(name("hip"), reach.hip, frames, anim_math::is_finite)?;
                check(name("ankle"), reach.ankle, frames, anim_math::is_finite)?;
                check(name("span"), reach.span_m, frames, |span| (span + reach.length_m).is_finite())?;
            }
        }
        Ok(Self { pelvis, legs, rate, cycle: None })
    }

    /// Makes it a loop, whose last frame is its first one moved by `cycle`: a travel and a turn about Y. The result
    /// then closes its seam exactly.
    #[must_use]
    pub fn looping(self, cycle: Rigid) -> Self {
        let is_usable = self.pelvis.len() > 2 && anim_math::is_finite(&cycle.point(Vec3::x()));
        Self { cycle: is_usable.then_some(cycle), ..self }
    }

    /// Some of its frames. Only all of a loop is still one.
    pub(crate) fn part(&self, frames: std::ops::Range<usize>) -> Self {
        let cut = |track: &'a [Vec3]| &track[frames.clone()];
        let legs = self.legs.map(|LegTracks { toe, planted, min_height_m, reach }| LegTracks {
            toe: cut(toe),
            planted: &planted[frames.clone()],
            min_height_m: &min_height_m[frames.clone()],
            reach: reach.map(|own| LegReach {
                hip: cut(own.hip),
                ankle: cut(own.ankle),
                span_m: &own.span_m[frames.clone()],
                ..own
            }),
        });
        Self {
            pelvis: cut(self.pelvis),
            legs,
            cycle: self.cycle.filter(|_| frames.len() == self.pelvis.len()),
            ..*self
        }
    }

    /// The pelvis, the left toe and the right toe.
    pub(crate) fn particles(&self) -> [&'a [Vec3]; 3] {
        [self.pelvis, self.legs[0].toe, self.legs[1].toe]
    }

    pub(crate) fn has_work(&self) -> bool {
        self.pelvis.len() > 1 && self.legs.iter().any(|leg| leg.planted.contains(&true))
    }

    pub(crate) fn unchanged(&self) -> Solution {
        Solution { pelvis: self.pelvis.to_vec(), toes: self.legs.map(|leg| leg.toe.to_vec()) }
    }
}

fn check<T>(track: String, values: &[T], expected: usize, is_finite: impl Fn(&T) -> bool) -> Result<(), TracksError> {
    if values.len() != expected {
        return Err(TracksError::UnequalTracks { track, found: values.len(), expected });
    }
    values
        .iter()
        .position(|value| !is_finite(value))
        .map_or(Ok(()), |frame| Err(TracksError::NotFinite { track, frame }))
}
