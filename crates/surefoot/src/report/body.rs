//! What is said of the body's fit. Its lengths are scaled to a character 1.75 m tall.

use body_fit::{Faults, Fitted, Kept, Pin};
use body_shape::Solid;
use serde::Serialize;

/// What a pinned hand or foot is said to be on.
pub(crate) const PIN: &str = "Pin";

/// The body without any care, and as it was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BodyReport {
    pub before: BodyFigures,
    pub after: BodyFigures,
    /// Each support and touch.
    pub touches: Vec<TouchReport>,
}

/// Scaled to a character 1.75 m tall.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BodyFigures {
    /// The deepest that any of the skin goes under the floor.
    pub under_floor_cm: f32,
    /// The deepest that a hand or a forearm goes into a collider.
    pub inside_cm: f32,
    /// When each is, counted from the result's first frame.
    pub under_floor_s: f32,
    pub inside_s: f32,
}

/// A part that rests on the floor, on a hold or on another part.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TouchReport {
    /// This and the next are named as in a label file.
    pub part: String,
    pub on: String,
    /// Counted from the first frame of the source's file.
    pub start_s: f64,
    pub end_s: f64,
    pub before: TouchFigures,
    pub after: TouchFigures,
}

/// Scaled to a character 1.75 m tall.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TouchFigures {
    /// The mean distance between the surfaces that should meet, whether apart or in each other.
    pub gap_cm: Option<f32>,
    /// The mean speed over the ground of a wrist, an elbow or a knee that supports.
    pub slide_cm_s: Option<f32>,
}

impl BodyReport {
    /// `size` is the shape's, and the clip begins `start_s` after its file does.
    pub(crate) fn new(Fitted { before, after, .. }: &Fitted, pins: &[Pin], size: f32, start_s: f64) -> Self {
        let cm = |metres: f32| 100.0 * metres / size;
        let body = |faults: &Faults| BodyFigures {
            under_floor_cm: cm(faults.under_floor_m),
            inside_cm: cm(faults.inside_m),
            under_floor_s: faults.worst_times_s[0],
            inside_s: faults.worst_times_s[1],
        };
        let figures = |kept: &Kept| TouchFigures { gap_cm: kept.gap_m.map(cm), slide_cm_s: kept.slide_m_s.map(cm) };
        let touch = |(before, after): (&Kept, &Kept)| TouchReport {
            part: after.touch.part.to_string(),
            on: after.touch.on.to_string(),
            start_s: start_s + f64::from(after.touch.start_s),
            end_s: start_s + f64::from(after.touch.end_s),
            before: figures(before),
            after: figures(after),
        };
        let pin = |(index, pin): (usize, &Pin)| TouchReport {
            part: pin.limb.bones()[2].to_string(),
            on: PIN.into(),
            start_s: start_s + f64::from(pin.start_s),
            end_s: start_s + f64::from(pin.end_s),
            before: TouchFigures { gap_cm: Some(cm(before.pin_misses_m[index])), slide_cm_s: None },
            after: TouchFigures { gap_cm: Some(cm(after.pin_misses_m[index])), slide_cm_s: None },
        };
        Self {
            before: body(before),
            after: body(after),
            touches: before
                .touches
                .iter()
                .zip(&after.touches)
                .map(touch)
                .chain(pins.iter().enumerate().map(pin))
                .collect(),
        }
    }
}

/// What is between the characters of a scene: as each would be alone, and as they were written. Lengths are true ones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SceneReport {
    /// The deepest that an arm, a trunk or a head is in a collider of another.
    pub inside_before_cm: f32,
    pub inside_cm: f32,
    /// When that is, counted from the results' first frame, as all its times are.
    pub inside_s: f32,
    pub touches: Vec<SceneTouch>,
}

/// A hand of one character on a part of another. Each is known by the name of its clip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SceneTouch {
    pub of: String,
    pub part: String,
    pub partner: String,
    pub on: String,
    pub start_s: f32,
    pub end_s: f32,
    /// The mean distance between the surfaces that should meet, whether apart or in each other.
    pub gap_before_cm: f32,
    pub gap_cm: f32,
}

/// One collider of a character.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolidReport {
    pub bone: &'static str,
    /// Its true width, height and depth in the T-pose.
    pub size_m: [f32; 3],
    /// "skin" or "stock".
    pub made_from: &'static str,
}

impl SolidReport {
    pub(crate) fn new(solid: &Solid) -> Self {
        let made_from = if solid.is_stock() { "stock" } else { "skin" };
        Self { bone: solid.bone().name(), size_m: solid.size_m().into(), made_from }
    }
}
