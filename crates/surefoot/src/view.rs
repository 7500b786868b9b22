//! All that a viewer shows of one clip, worked out so that it only has to draw.

use std::sync::Arc;

use anim_math::{Side, Transform, Vec3, horizontal, rotation};
use anim_scene::{Mesh, Motion, Scene, Skeleton};
use contact_detect::{Contacts, Footholds, Part};
use muscle_space::{Bone, Rig};

use crate::Cause;
use crate::report::ClipReport;

/// One clip as `viewer::page` takes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// Its name, figures and losses.
    pub report: ClipReport,
    /// What was odd about its files.
    pub notes: Vec<String>,
    /// When toes and heels are planted.
    pub contacts: Contacts,
    pub(crate) staging: Staging,
}

/// What a view puts on the stage.
#[derive(Clone, Debug)]
pub struct Staging {
    /// When each of the report's losses is at its worst, if that moment is in the clip.
    pub loss_times_s: Vec<Option<f64>>,
    /// The clip itself.
    pub result: Act,
    /// The same before anything was done for the feet.
    pub before: Option<Act>,
    /// What it was made from.
    pub source: Option<Act>,
}

impl Staging {
    /// That of a view.
    pub fn of(view: &View) -> &Self {
        &view.staging
    }
}

/// A body, which many views may share.
#[derive(Debug)]
#[non_exhaustive]
pub struct Figure {
    /// The name of its file.
    pub name: String,
    /// Its joints.
    pub skeleton: Skeleton,
    /// Its skin, which a bare skeleton lacks.
    pub meshes: Vec<Mesh>,
    /// `None` if it is no humanoid.
    pub rig: Option<Rig>,
}

impl Figure {
    pub(crate) fn new(path: &std::path::Path, scene: &Scene, rig: Option<&Rig>) -> Arc<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Arc::new(Self { name, skeleton: scene.skeleton.clone(), meshes: scene.meshes.clone(), rig: rig.cloned() })
    }
}

/// A motion on a figure. The *stage* is in metres, with +Y up and the floor at y = 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Act {
    /// Who moves.
    pub figure: Arc<Figure>,
    /// How.
    pub motion: Motion,
    /// From the figure's own space to the stage.
    pub to_stage: Transform,
    /// `None` if the figure is no humanoid.
    pub traces: Option<Traces>,
}

/// What a humanoid leaves on the stage. Pairs are left and right, and lists have one item for each frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Traces {
    /// The way that it faces at first, about +Y.
    pub heading: f32,
    /// The centre of mass.
    pub centres: Vec<Vec3>,
    /// The sole under each toe joint.
    pub toes: [Vec<Vec3>; 2],
    /// Each toe's speed over the ground, at human size. Under a clip that is played in place, the ground moves.
    pub speeds_m_s: [Vec<f32>; 2],
    /// Each toe's height, at human size.
    pub heights_m: [Vec<f32>; 2],
    /// One for each time that toes are planted.
    pub footprints: Vec<Footprint>,
}

/// Where a foot stood.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footprint {
    /// Which foot.
    pub side: Side,
    /// When its toes came down.
    pub time_s: f64,
    /// The sole under the toe joint, on the stage.
    pub toe: Vec3,
    /// The back of the sole.
    pub heel: Vec3,
}

impl Act {
    /// With `finds_floor`, the stage is raised or lowered to where the contacts stand.
    pub(crate) fn new(
        figure: Arc<Figure>,
        rig: &Rig,
        motion: Motion,
        contacts: &Contacts,
        finds_floor: bool,
    ) -> Result<Self, Cause> {
        let (feet, rate, last) = (foot_clean::feet_of(rig, &motion)?, motion.rate(), motion.frame_count() - 1);
        let lift = if finds_floor {
            Vec3::y() * -contact_detect::survey(&feet, contacts).floor_height_m
        } else {
            Vec3::zeros()
        };
        let belt = Footholds::new(&feet, contacts).treadmill(&feet);

        let mut traces = Traces::default();
        rig.each_frame(&motion, |frame, posture, _| {
            traces.centres.push(rig.centre_of_mass(posture) + lift);
            if frame == 0 {
                traces.heading = rotation::heading(posture.turn(Bone::Hips));
            }
        });
        for side in Side::BOTH {
            let (toes, heels) = (feet.track(side, Part::Toes), feet.track(side, Part::Heel));
            let speed = |frame: usize| {
                let from = frame.saturating_sub(rate.whole_frames(1.0 / 30.0));
                let (from, to) = (from, frame.max(1).min(last));
                let velocity = horizontal(toes[to] - toes[from]) / rate.time_s((to - from).max(1)) as f32;
                (velocity - belt.as_ref().map_or(Vec3::zeros(), |belt| belt[to])).norm() / rig.size()
            };
            traces.speeds_m_s[side.index()] = (0..=last).map(speed).collect();
            traces.heights_m[side.index()] = toes.iter().map(|toe| (toe.y + lift.y) / rig.size()).collect();
            traces.toes[side.index()] = toes.iter().map(|toe| toe + lift).collect();
            for contact in
                contacts.intervals().iter().filter(|contact| (contact.side, contact.part) == (side, Part::Toes))
            {
                let frame = ((contact.start_s * rate.hertz()).ceil() as usize).min(last);
                traces.footprints.push(Footprint {
                    side,
                    time_s: contact.start_s,
                    toe: toes[frame] + lift,
                    heel: heels[frame] + lift,
                });
            }
        }
        Ok(Self {
            figure,
            motion,
            to_stage: Transform::from_translation(lift) * rig.description().to_model,
            traces: Some(traces),
        })
    }
}
