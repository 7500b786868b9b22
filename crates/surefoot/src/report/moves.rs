use locomotion::Moves;
use serde::Serialize;

/// A set of moves. Speeds are at human size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MovesReport {
    pub clips: usize,
    pub duration_s: f64,
    /// The frames that are searched, mirror images included.
    pub frames: usize,
    pub gaits: Vec<GaitReport>,
    /// The stretches of speed, going ahead, that some gait gives with little warping.
    pub speeds_m_s: Vec<[f32; 2]>,
    /// The most that it turns in a second and a half.
    pub walking_turn_deg: f32,
    pub running_turn_deg: f32,
    pub lacks: Vec<String>,
}

/// A loop of a steady gait, or of a stand.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GaitReport {
    pub name: String,
    pub speed_m_s: f32,
    /// From 0 for ahead to 180 for back.
    pub bearing_deg: f32,
}

impl MovesReport {
    pub(crate) fn of(moves: &Moves) -> Self {
        let locomotion::Coverage { gaits, speeds_m_s, walking_turn_deg, running_turn_deg, lacks, .. } =
            moves.coverage();
        let gait = |locomotion::Gait { name, speed_m_s, bearing_deg, .. }| GaitReport { name, speed_m_s, bearing_deg };
        Self {
            clips: moves.clips().len(),
            duration_s: moves.clips().iter().map(animator::Clip::duration_s).sum(),
            frames: moves.index().frame_count(),
            gaits: gaits.into_iter().map(gait).collect(),
            speeds_m_s,
            walking_turn_deg,
            running_turn_deg,
            lacks,
        }
    }
}
