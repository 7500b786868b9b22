//! Why a clip needs a look: what is worse in it than in its source, by enough to be seen.

use body_fit::{Excess, Fitted};
use serde::Serialize;

use super::{BodyReport, LossReport};

/// For a person 1.75 m tall, each of these is just worth a look.
const SUNK_CM: f32 = 3.0;
const BURIED_CM: f32 = 5.0;
const GAP_CM: f32 = 3.0;
/// A loop whose ends are further apart looks bent once they are brought together.
const SEAM_CM: f32 = 15.0;
const TURNED_DEG: f32 = 45.0;
/// A joint that is no bone has keys of its own, and the character lacks it.
const DROPPED_DEG: f32 = 30.0;
const DROPPED_MM: f32 = 100.0;

/// One reason to look at a clip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Concern {
    pub reason: String,
    /// Counted from the result's first frame.
    pub time_s: f64,
    /// How many times as large it is as what is just worth a look.
    pub severity: f32,
}

impl Concern {
    /// Those of a fit on a shape of `size`. The clip begins `start_s` after its file does.
    pub(crate) fn of_fit(fitted: &Fitted, report: &BodyReport, size: f32, start_s: f64) -> Vec<Self> {
        let deeper = |Excess { depth_m, time_s, .. }: Excess, what: &str, limit_cm: f32| {
            let cm = 100.0 * depth_m / size;
            Self { reason: format!("{what} by {cm:.0} cm"), time_s: time_s.into(), severity: cm / limit_cm }
        };
        let mut all = vec![
            deeper(fitted.after.sunk, "it sinks into the floor", SUNK_CM),
            deeper(fitted.after.buried, "an arm goes into the body", BURIED_CM),
        ];
        all.extend(report.touches.iter().filter_map(|touch| {
            let cm = touch.after.gap_cm?;
            let reason = format!("{} misses {} by {cm:.0} cm", touch.part, touch.on);
            Some(Self { reason, time_s: touch.start_s - start_s, severity: cm / GAP_CM })
        }));
        all.extend(fitted.turned.map(|turned| {
            let degrees = turned.angle.to_degrees();
            let reason = format!("{} is turned by {degrees:.0}° to fit the body", turned.bone);
            Self { reason, time_s: turned.time_s.into(), severity: degrees / TURNED_DEG }
        }));
        all
    }

    /// That of a loop whose ends were `seam_m` apart.
    pub(crate) fn of_seam(seam_m: f32) -> Self {
        let cm = 100.0 * seam_m;
        Self { reason: format!("it is bent by {cm:.0} cm to close its loop"), time_s: 0.0, severity: cm / SEAM_CM }
    }

    /// That of a loss at `time_s`, if it is of an animator's keys on a socket, a prop or the like.
    pub(crate) fn of_loss(loss: &LossReport, time_s: f64) -> Option<Self> {
        let limit = if loss.unit == "mm" { DROPPED_MM } else { DROPPED_DEG };
        let reason = format!("the character has no {:?}, so its keys are dropped", loss.joint);
        // How far a prop turns says little of how much it is missed.
        (loss.is_in_tracks && loss.kind == retarget::LossKind::NoBone.id()).then(|| Self {
            reason,
            time_s,
            severity: (loss.size / limit).min(1.5),
        })
    }

    /// Those that are worth a look, the worst first.
    pub(crate) fn ranked(mut all: Vec<Self>) -> Vec<Self> {
        all.retain(|concern| concern.severity > 1.0);
        all.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        all
    }
}
