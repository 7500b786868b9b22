//! All that a viewer shows of one clip, worked out so that it only has to draw.

use std::path::Path;
use std::sync::Arc;

use anim_math::{Side, Transform, Vec3, horizontal, rotation};
use anim_scene::Note;
use anim_scene::{Mesh, Motion, Scene, Skeleton};
use animator::{Ground, Profile};
use body_shape::Shape;
use clip_format::Touch;
use contact_detect::{Contacts, Footholds, Part};
use muscle_space::{Bone, Rig};
use rig_detect::Detected;

use crate::Cause;
use crate::report::{ClipReport, Report};
use crate::stages::body::shape_of;

/// One clip as `viewer::page` takes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// Its name, figures and losses.
    pub report: ClipReport,
    /// What was odd about its files.
    pub notes: Vec<Note>,
    /// When toes and heels are planted.
    pub contacts: Contacts,
    pub(crate) staging: Staging,
}

/// What a view puts on the stage.
#[derive(Clone, Debug)]
pub struct Staging {
    /// The name of the file that the clip is from.
    pub file: String,
    /// When each of the report's losses is at its worst. `None` if the clip has no source to be held against.
    pub loss_times_s: Option<Vec<f64>>,
    /// How much later than its file's first frame the clip begins.
    pub start_s: f64,
    /// What else than the feet rests on something.
    pub touches: Vec<Touch>,
    /// `None` for a level floor.
    pub ground: Option<Profile>,
    /// For a take with a graph, its active states and its last transition, from each of these times on.
    pub states: Vec<(f64, String)>,
    /// The clip itself.
    pub result: Act,
    /// The same before anything was done for the feet.
    pub before: Option<Act>,
    /// What it was made from.
    pub source: Option<Act>,
    /// The others of its scene, each with what it was before, if that is known.
    pub partners: Vec<(Act, Option<Act>)>,
}

impl View {
    /// A clip of the file at `path`, with nothing beside it.
    pub(crate) fn alone(path: &Path, report: ClipReport, result: Act, contacts: Contacts) -> Self {
        let (file, touches) = (name_of(path), Vec::new());
        let staging = Staging {
            file,
            loss_times_s: None,
            start_s: 0.0,
            touches,
            ground: None,
            states: Vec::new(),
            result,
            before: None,
            source: None,
            partners: Vec::new(),
        };
        Self { report, notes: Vec::new(), contacts, staging }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
    /// That of its skin. Stock colliders are not what is drawn, so nothing is marked as inside them.
    shape: Option<Shape>,
}

impl Figure {
    pub(crate) fn new(path: &Path, scene: &Scene, rig: Option<&Rig>) -> Self {
        let (skeleton, meshes) = (scene.skeleton.clone(), scene.meshes.clone());
        Self { name: name_of(path), skeleton, meshes, rig: rig.cloned(), shape: None }
    }

    /// A character, whose arms are marked where they go into it.
    pub(crate) fn with_shape(path: &Path, scene: &Scene, detected: &Detected) -> Self {
        let shape = shape_of(detected, &scene.meshes, &mut Report::default().about(path));
        let has_skin = shape.solids().any(|solid| !solid.is_stock());
        Self { shape: has_skin.then_some(shape), ..Self::new(path, scene, Some(&detected.rig)) }
    }
}

/// A motion on a character. The *stage* is in metres, with +Y up and the floor at y = 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Act {
    /// Who moves.
    pub figure: Arc<Figure>,
    /// How.
    pub motion: Motion,
    /// From the character's own space to the stage.
    pub to_stage: Transform,
    /// `None` if the character is no humanoid.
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
    /// Each toe's height over the ground, at human size.
    pub heights_m: [Vec<f32>; 2],
    /// How far each toe has moved over the ground since it was last planted. It stays while the foot swings.
    pub slides: [Vec<Vec3>; 2],
    /// The point of each arm that is deepest in the body, if one is in it. A character without a skin has no lists.
    pub inside: [Vec<Option<Vec3>>; 2],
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
    /// When they left.
    pub end_s: f64,
    /// The sole under the toe joint, on the stage.
    pub toe: Vec3,
    /// The back of the sole.
    pub heel: Vec3,
}

/// Where the ground is under a motion.
#[derive(Clone, Copy)]
pub(crate) enum Floor<'a> {
    /// The stage is raised or lowered to where the contacts stand.
    Unknown,
    AtZero,
    Of(&'a Profile),
}

impl Floor<'_> {
    pub(crate) fn height_under(self, point: Vec3) -> f32 {
        let Self::Of(profile) = self else { return 0.0 };
        profile.under(point).map_or(0.0, |surface| surface.height_m)
    }
}

impl Act {
    pub(crate) fn new(
        figure: Arc<Figure>,
        rig: &Rig,
        motion: Motion,
        contacts: &Contacts,
        floor: Floor,
    ) -> Result<Self, Cause> {
        let (feet, rate, last) = (foot_clean::feet_of(rig, &motion)?, motion.rate(), motion.frame_count() - 1);
        let lift = match floor {
            Floor::Unknown => Vec3::y() * -contact_detect::survey(&feet, contacts).floor_height_m,
            Floor::AtZero | Floor::Of(_) => Vec3::zeros(),
        };
        let (footholds, to_stage) =
            (Footholds::new(&feet, contacts), Transform::from_translation(lift) * rig.description().to_model);
        let belt = footholds.treadmill(&feet);

        let mut traces = Traces::default();
        rig.each_frame(&motion, |frame, posture, _| {
            traces.centres.push(rig.centre_of_mass(posture) + lift);
            if frame == 0 {
                traces.heading = rotation::heading(posture.turn(Bone::Hips));
            }
            if let Some(shape) = &figure.shape {
                let mut joints = motion.local_pose(rig.skeleton(), frame);
                rig.skeleton().local_to_world(to_stage, &mut joints);
                traces
                    .inside
                    .iter_mut()
                    .zip(body_fit::deepest_inside(shape, &joints))
                    .for_each(|(all, own)| all.push(own));
            }
        });
        for side in Side::BOTH {
            let (toes, heels) = (feet.track(side, Part::Toes), feet.track(side, Part::Heel));
            let over_ground = |from: usize, to: usize| {
                let carried = belt.as_ref().map_or(Vec3::zeros(), |belt| belt[to]) * rate.time_s(to - from) as f32;
                horizontal(toes[to] - toes[from]) - carried
            };
            let speed = |frame: usize| {
                let (from, to) = (frame.saturating_sub(rate.whole_frames(1.0 / 30.0)), frame.max(1).min(last));
                over_ground(from, to).norm() / rate.time_s((to - from).max(1)) as f32 / rig.size()
            };
            let planted = &footholds.planted[side.index()];
            let slid = |slide: &mut Vec3, frame: usize| {
                if planted[frame] {
                    let stays = frame > 0 && planted[frame - 1];
                    *slide = if stays { *slide + over_ground(frame - 1, frame) } else { Vec3::zeros() };
                }
                Some(*slide)
            };
            let height = |toe: &Vec3| (toe.y + lift.y - floor.height_under(*toe)) / rig.size();
            traces.speeds_m_s[side.index()] = (0..=last).map(speed).collect();
            traces.slides[side.index()] = (0..=last).scan(Vec3::zeros(), slid).collect();
            traces.heights_m[side.index()] = toes.iter().map(height).collect();
            traces.toes[side.index()] = toes.iter().map(|toe| toe + lift).collect();
            for contact in
                contacts.intervals().iter().filter(|contact| (contact.side, contact.part) == (side, Part::Toes))
            {
                let frame = ((contact.start_s * rate.hertz()).ceil() as usize).min(last);
                let (toe, heel) = (toes[frame] + lift, heels[frame] + lift);
                traces.footprints.push(Footprint { side, time_s: contact.start_s, end_s: contact.end_s, toe, heel });
            }
        }
        Ok(Self { figure, motion, to_stage, traces: Some(traces) })
    }

    /// An act that is played in place slides as it does `in_world`, which is where a report's figures are taken.
    pub(crate) fn sliding_as(mut self, in_world: Self) -> Self {
        if let Some((own, theirs)) = self.traces.as_mut().zip(in_world.traces) {
            own.speeds_m_s = theirs.speeds_m_s;
            own.slides = theirs.slides;
        }
        self
    }
}
