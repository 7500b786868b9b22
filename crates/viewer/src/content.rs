//! Views as the JSON that the page reads. `content.js` has its types.

use std::sync::Arc;

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::reading::image_type;
use anim_scene::{Alpha, Image, JointKind, Mesh, Texture};
use muscle_space::Bone;
use serde_json::{Value, json};
use surefoot::clip_format::{BodyPart, Rest, Touch};
use surefoot::stage::{Act, Figure, Staging, Traces};
use surefoot::{Note, Spelling, View};

use crate::naming::{titles, without_folder};
use crate::numbers::{self, Numbers};
use crate::solid;

/// The step of a rotation's components, and of a length as a share of its figure's.
const FINE: f32 = 1.0 / 32_768.0;

#[derive(Default)]
struct Content {
    numbers: Numbers,
    figures: Vec<(Arc<Figure>, Value)>,
    images: Vec<Arc<Image>>,
}

pub(crate) fn describe(views: &[View], errors: &[String], spelling: Spelling) -> Value {
    let mut content = Content::default();
    let mut titled = Vec::from_iter(titles(views).into_iter().enumerate());
    // Those that need a look come first.
    let severity = |index: usize| views[index].report.concerns.first().map_or(0.0, |concern| concern.severity);
    titled.sort_by(|a, b| severity(b.0).total_cmp(&severity(a.0)));
    let clips: Vec<Value> =
        titled.into_iter().map(|(index, title)| content.clip(index, &views[index], title, spelling)).collect();
    json!({
        "clips": clips,
        "failures": errors.iter().map(|error| without_folder(error)).collect::<Value>(),
        "figures": content.figures.into_iter().map(|(_, figure)| figure).collect::<Value>(),
        "images": content.images.iter().map(|image| numbers::text(&image.bytes)).collect::<Value>(),
        "numbers": content.numbers.finish(),
    })
}

fn parts(transform: &Transform) -> Value {
    json!([transform.translation.as_slice(), transform.rotation.coords.as_slice(), transform.scale.as_slice()])
}

/// The longest side of the box around `points`, and never zero.
fn extent(points: impl Iterator<Item = Vec3>) -> f32 {
    let (low, high) = points.fold((Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN)), |(low, high), point| {
        (low.inf(&point), high.sup(&point))
    });
    (high - low).max().max(1e-6)
}

/// What the camera frames it by, which is 1 for an adult. `world` is its rest pose on the stage.
fn size_of_figure(act: &Act, world: &[Transform]) -> f32 {
    const ADULT_M: f32 = 1.8;
    let skin = || act.figure.meshes.iter().flat_map(|mesh| &mesh.positions).map(|&point| act.to_stage.point(point));
    match &act.figure.rig {
        // A big head or a hat counts, and a stray prop doesn't.
        Some(rig) => {
            let head_m = rig.stance().position(Bone::Head).y - rig.stance().position(Bone::LeftFoot).y;
            extent(skin().map(|point| Vec3::y() * point.y)).max(1.2 * head_m).min(2.2 * head_m).max(rig.leg_length_m())
                / ADULT_M
        }
        None => extent(skin().chain(world.iter().map(|joint| joint.translation))) / ADULT_M,
    }
}

/// The band of a hand or a knee that touches.
fn band(touch: &Touch) -> Option<Value> {
    let (row, side) = match touch.part {
        BodyPart::Hand(side) => ("Hands", side),
        BodyPart::Knee(side) => ("Knees", side),
        _ => return None,
    };
    let supports = !matches!(touch.on, Rest::Part(_));
    Some(json!({"row": row, "side": side.index(), "supports": supports, "start": touch.start_s, "end": touch.end_s}))
}

impl Content {
    fn clip(&mut self, index: usize, view: &View, title: String, spelling: Spelling) -> Value {
        let (staging, contacts) = (Staging::of(view), view.contacts.intervals().iter());
        let is_own = |note: &&Note| note.clip.as_ref().is_none_or(|clip| *clip == view.report.name);
        let note = |note: &Note| {
            let time_s = note.time_s.map(|time_s| time_s - staging.start_s);
            json!({"text": without_folder(&note.line(spelling)), "time": time_s})
        };
        json!({
            "index": index,
            "title": title,
            "report": view.report,
            "lossTimes": staging.loss_times_s,
            "notes": view.notes.iter().filter(is_own).map(note).collect::<Value>(),
            "contacts": contacts.map(|contact| json!({"side": contact.side.index(), "part": contact.part.name(), "start": contact.start_s, "end": contact.end_s})).collect::<Value>(),
            "touches": staging.touches.iter().filter_map(band).collect::<Value>(),
            "ground": staging.ground.as_ref().map(|profile| profile.corners()),
            "states": staging.states,
            "result": self.act(&staging.result, None),
            "before": staging.before.as_ref().map(|before| self.act(before, Some(&staging.result))),
            "partners": staging.partners.iter().map(|(result, before)| json!({
                "result": self.act(result, None),
                "before": before.as_ref().map(|before| self.act(before, Some(result))),
            })).collect::<Value>(),
            "source": staging.source.as_ref().map(|source| self.act(source, None)),
        })
    }

    /// A joint that moves as it does in `like` gets no track.
    fn act(&mut self, act: &Act, like: Option<&Act>) -> Value {
        let (skeleton, mut world) = (&act.figure.skeleton, act.figure.skeleton.rest_pose().to_vec());
        skeleton.local_to_world(act.to_stage, &mut world);
        let size = size_of_figure(act, &world);
        let track = |(joint, rest): (usize, &Transform)| {
            let (own, none) = (act.motion.tracks().get(joint), Default::default());
            if like.is_some_and(|like| like.motion.tracks().get(joint) == own) {
                return Value::Null;
            }
            let (track, unit) = (
                own.unwrap_or(&none),
                skeleton.parent(joint).map_or(act.to_stage, |parent| world[parent]).scale.amax().max(1e-12),
            );
            let rotations = or_rest(&track.rotations, &rest.rotation).iter().scan(Quat::identity(), |last, &turn| {
                *last = rotation::nearest_sign(turn, *last);
                Some(last.coords)
            });
            json!([
                self.numbers
                    .add::<3>(FINE * size / unit, or_rest(&track.translations, &rest.translation).iter().copied()),
                self.numbers.add::<4>(FINE, rotations),
                self.numbers.add::<3>(
                    FINE / 32.0 * rest.scale.amax().max(1e-6),
                    or_rest(&track.scales, &rest.scale).iter().copied()
                ),
            ])
        };
        let tracks: Value = skeleton.rest_pose().iter().enumerate().map(track).collect();
        json!({
            "figure": self.figure(&act.figure),
            "fps": act.motion.rate().hertz(),
            "frames": act.motion.frame_count(),
            "toStage": parts(&act.to_stage),
            "size": size,
            "tracks": tracks,
            "traces": act.traces.as_ref().map(|traces| self.traces(traces, size)),
        })
    }

    fn traces(&mut self, traces: &Traces, size: f32) -> Value {
        let mut points = |points: &Vec<Vec3>| self.numbers.add::<3>(size / 4096.0, points.iter().copied());
        let (centres, toes) = (points(&traces.centres), traces.toes.each_ref().map(&mut points));
        let slides = traces.slides.each_ref().map(&mut points);
        let inside = traces.inside.each_ref().map(|points| {
            let marked = points.iter().map(|point| point.map_or([0.0; 4], |point| point.push(size).into()));
            self.numbers.add::<4>(size / 256.0, marked)
        });
        let mut values =
            |step: f32, values: &Vec<f32>| self.numbers.add::<1>(step, values.iter().map(|&value| [value]));
        let prints = traces.footprints.iter();
        json!({
            "heading": traces.heading,
            "centres": centres,
            "toes": toes,
            "slides": slides,
            "inside": inside,
            "speeds": traces.speeds_m_s.each_ref().map(|speeds| values(1e-3, speeds)),
            "heights": traces.heights_m.each_ref().map(|heights| values(2e-4, heights)),
            "footprints": prints.map(|print| json!({"side": print.side.index(), "time": print.time_s, "end": print.end_s, "toe": print.toe.as_slice(), "heel": print.heel.as_slice()})).collect::<Value>(),
        })
    }

    fn figure(&mut self, figure: &Arc<Figure>) -> usize {
        if let Some(known) = self.figures.iter().position(|(other, _)| Arc::ptr_eq(other, figure)) {
            return known;
        }
        let Figure { skeleton, rig, .. } = &**figure;
        let has_skin = figure.meshes.iter().any(|mesh| !mesh.triangles.is_empty());
        let bind = skeleton.world_pose(
            rig.as_ref().filter(|_| !has_skin).map_or(skeleton.rest_pose(), |rig| &rig.description().stance),
        );
        let stand_in = (!has_skin).then(|| solid::figure(figure, &bind));
        let meshes = figure.meshes.iter().chain(&stand_in).filter(|mesh| !mesh.triangles.is_empty());
        let bones = rig.iter().flat_map(|rig| rig.bones().mapped());
        let links: Vec<[usize; 2]> = match rig {
            Some(rig) => rig
                .bones()
                .mapped()
                .filter_map(|(bone, joint)| Some([rig.bones()[rig.bones().parent_of(bone)?]?, joint]))
                .collect(),
            None => (0..bind.len())
                .filter(|&joint| skeleton.joints()[joint].kind != JointKind::Holder)
                .filter_map(|joint| Some([skeleton.parent(joint)?, joint]))
                .collect(),
        };
        let described = json!({
            "name": figure.name,
            "hasSkin": has_skin,
            "parents": skeleton.joints().iter().map(|joint| joint.parent).collect::<Value>(),
            "bind": bind.iter().map(parts).collect::<Value>(),
            "bones": bones.map(|(bone, joint)| json!([bone.name(), skeleton.name(joint)])).collect::<Value>(),
            "links": links,
            "accessories": rig.as_ref().map(surefoot::body_shape::accessories),
            "meshes": meshes.map(|mesh| self.mesh(mesh)).collect::<Value>(),
        });
        self.figures.push((figure.clone(), described));
        self.figures.len() - 1
    }

    fn mesh(&mut self, mesh: &Mesh) -> Value {
        /// A blended surface that is fainter than this hardly shows.
        const FAINT_ALPHA: f32 = 0.3;
        let shows = |texture: &&Texture| image_type(&texture.image.bytes).is_some_and(|kind| kind != "image/ktx2");
        let texture = mesh.material.textures[0].as_ref().filter(shows);
        let uvs = texture.and_then(|texture| mesh.uv_sets.get(texture.uv_set));
        let image = texture.filter(|_| uvs.is_some()).map(|Texture { image, .. }| {
            self.images.iter().position(|other| other == image).unwrap_or_else(|| {
                self.images.push(image.clone());
                self.images.len() - 1
            })
        });
        let alpha_cutoff = match mesh.material.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Cutoff(cutoff) => cutoff,
            Alpha::Blend => FAINT_ALPHA,
        };
        let influences = || mesh.influences.iter();
        json!({
            "positions": self.numbers.add::<3>(FINE * extent(mesh.positions.iter().copied()), mesh.positions.iter().copied()),
            "normals": self.numbers.add::<3>(1.0 / 64.0, mesh.normals_or_smooth()),
            "joints": self.numbers.add::<4>(1.0, influences().map(|all| all.map(|influence| f32::from(influence.joint)))),
            "weights": self.numbers.add::<4>(1.0 / 255.0, influences().map(|all| all.map(|influence| influence.weight))),
            "uvs": uvs.map(|uvs| self.numbers.add::<2>(4.0 * FINE, uvs.iter().copied())),
            "triangles": self.numbers.add::<3>(1.0, mesh.triangles.iter().map(|corners| corners.map(|corner| corner as f32))),
            "colours": (!mesh.colours.is_empty()).then(|| self.numbers.add::<4>(1.0 / 1024.0, mesh.colours.iter().copied())),
            "colour": mesh.material.base_colour,
            "alphaCutoff": alpha_cutoff,
            "image": image,
        })
    }
}

fn or_rest<'a, T>(values: &'a [T], rest: &'a T) -> &'a [T] {
    if values.is_empty() { std::slice::from_ref(rest) } else { values }
}
