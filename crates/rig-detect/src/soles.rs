//! The floor under the T-pose, and the undersides of the feet.

use anim_math::{Side, Transform, Vec3, filter};
use muscle_space::{Bone, BoneMap, Sole};

use crate::StanceSource;
use crate::evidence::footing;
use crate::probe::{self, Probe};
use crate::stance::Poser;

/// What is known of the feet before the legs are straightened.
pub(crate) struct FootMeasures {
    shoes: [Vec<ShoePoint>; 2],
    /// How high each foot's lowest joint is above the floor, if the reference pose says.
    heights: Option<[f32; 2]>,
}

/// A vertex in the foot's own axes, relative to the ankle.
struct ShoePoint {
    position: Vec3,
    is_on_toes: bool,
}

fn lowest_bone(poser: &Poser, side: Side) -> Bone {
    let [_, _, foot, toes] = Bone::leg(side);
    if poser.bones[toes].is_some() { toes } else { foot }
}

impl FootMeasures {
    pub(crate) fn measure(probe: &Probe, reference: &Poser, source: StanceSource, is_trusted: bool) -> Self {
        let rest = reference.with_pose(probe.skeleton.rest_pose().to_vec());
        let shoes = Side::BOTH.map(|side| shoe(probe, &rest, side));
        let size = reference.size();
        let on = |pose: &Poser, side, point: &ShoePoint| {
            let foot = Bone::LeftFoot.on(side);
            pose.at(foot) + pose.rotation(foot) * point.position
        };
        let under_shoes = Side::BOTH
            .into_iter()
            .flat_map(|side| shoes[side.index()].iter().map(move |point| on(reference, side, point).y));
        let joints = Side::BOTH.map(|side| reference.at(lowest_bone(reference, side)).y);
        let highest_joint =
            if reference.bones[Bone::LeftToes].is_some() { footing::HIGHEST_TOE_M } else { footing::HIGHEST_ANKLE_M }
                * size;
        let stands_on_zero =
            joints.iter().all(|height| (-footing::DEEPEST_JOINT_M * size..highest_joint).contains(height));
        let floor = match under_shoes.reduce(f32::min) {
            // A character that was modelled on y = 0 stands there, even if its shoes are off.
            Some(lowest) => {
                Some(if stands_on_zero || lowest.abs() < footing::NEAR_ZERO_M * size { 0.0 } else { lowest })
            }
            None if !is_trusted && source != StanceSource::RestPose => None,
            None => stands_on_zero.then_some(0.0),
        };
        Self { heights: floor.map(|floor| joints.map(|height| height - floor)), shoes }
    }

    /// The soles in the T-pose, and how far the body must come down to stand on y = 0.
    pub(crate) fn soles(&self, stance: &Poser) -> ([Sole; 2], f32) {
        let size = stance.size();
        let ankles = Side::BOTH.map(|side| stance.at(Bone::LeftFoot.on(side)).y);
        let mut ankle_heights = Side::BOTH.map(|side| {
            let lowest = lowest_bone(stance, side);
            let usual = if lowest == Bone::LeftFoot.on(side) {
                footing::USUAL_ANKLE_HEIGHT_M
            } else {
                footing::USUAL_TOE_HEIGHT_M
            } * size;
            ankles[side.index()] - stance.at(lowest).y + self.heights.map_or(usual, |heights| heights[side.index()])
        });
        let mean = |pair: [f32; 2]| (pair[0] + pair[1]) / 2.0;
        // A capture's two toe joints may stand 3 cm apart in height, by how its markers sat. Its ankles agree better.
        if self.shoes[0].is_empty() {
            ankle_heights = [mean(ankle_heights); 2];
        }
        let soles = Side::BOTH.map(|side| {
            let (foot, lowest) = (Bone::LeftFoot.on(side), lowest_bone(stance, side));
            let toe = (lowest != foot).then(|| stance.at(lowest) - stance.at(foot));
            let line = Sole::line(ankle_heights[side.index()], toe, stance.shape().leg_length());
            let points =
                self.shoes[side.index()].iter().map(|point| (stance.rotation(foot) * point.position, point.is_on_toes));
            boxed(line, points.collect(), toe.is_some(), size).unwrap_or(line)
        });
        (soles, mean(ankles) - mean(ankle_heights))
    }
}

/// The floor that an animator worked on. It is y = 0 if the rest pose stands there, or if the format has an up axis and
/// the rest pose doesn't stand under it, as one whose origin is at the hips does.
pub(crate) fn stated_floor_m(probe: &Probe, bones: &BoneMap, to_model: Transform) -> Option<f32> {
    let rest = Poser::new(probe.skeleton, bones, to_model, probe.skeleton.rest_pose().to_vec());
    let ankles_m = rest.shape().middle(Bone::LeftFoot).y / rest.size();
    let stands = rest.shape().is_stance();
    let is_stated = match probe.scene.up {
        Some(_) => !stands || ankles_m > -footing::DEEPEST_JOINT_M,
        None => stands && (0.0..footing::HIGHEST_ANKLE_M).contains(&ankles_m),
    };
    is_stated.then_some(0.0)
}

/// Whether a motion takes place under its own rest pose, in a format that states no floor. A BVH's root channels
/// may replace the root's offset or add to it, so its rest pose may stand a leg higher than its motion.
pub(crate) fn is_under_rest_pose(probe: &Probe, bones: &BoneMap, to_model: Transform) -> bool {
    let Some(motion) = probe.motion.filter(|_| probe.scene.up.is_none()) else { return false };
    let pose = |local| Poser::new(probe.skeleton, bones, to_model, local);
    let rest = pose(probe.skeleton.rest_pose().to_vec());
    let ankles_m = |pose: &Poser| pose.shape().middle(Bone::LeftFoot).y;
    let mut frames = probe::sample_frames(motion, 16).map(|frame| pose(motion.local_pose(probe.skeleton, frame)));
    frames.all(|frame| ankles_m(&frame) < ankles_m(&rest) - rest.shape().leg_length() / 2.0)
}

/// The vertices that mostly follow one foot.
fn shoe(probe: &Probe, rest: &Poser, side: Side) -> Vec<ShoePoint> {
    let [_, _, foot, toes] = Bone::leg(side);
    let members = |bone: Bone| {
        let mut flags = vec![false; probe.rest.len()];
        rest.bones[bone]
            .into_iter()
            .flat_map(|joint| probe.skeleton.subtree(joint))
            .for_each(|joint| flags[joint] = true);
        flags
    };
    let (in_foot, in_toes) = (members(foot), members(toes));
    // By way of the foot, since the file's own space may be sheared.
    let foot_joint = rest.bones[foot].unwrap_or(0);
    let in_file = probe.skeleton.world_pose(probe.skeleton.rest_pose())[foot_joint];
    let point = |(position, influences): (Vec3, &[anim_scene::Influence; 4])| {
        let share = |flags: &[bool]| {
            influences
                .iter()
                .filter(|influence| flags.get(usize::from(influence.joint)) == Some(&true))
                .map(|influence| influence.weight)
                .sum::<f32>()
        };
        (share(&in_foot) > footing::MOSTLY_CARRIED && anim_math::is_finite(&position)).then(|| ShoePoint {
            position: rest.rotation(foot).inverse()
                * (rest.world[foot_joint].point(in_file.inverse_point(position)) - rest.at(foot)),
            is_on_toes: share(&in_toes) > footing::MOSTLY_CARRIED,
        })
    };
    probe.scene.meshes.iter().flat_map(|mesh| mesh.vertices()).filter_map(point).collect()
}

/// The bounding boxes of the shoe's underside, for the foot and for the toes, laid on the floor.
fn boxed(line: Sole, mut points: Vec<(Vec3, bool)>, has_toes: bool, size: f32) -> Option<Sole> {
    let floor = line.heel().y;
    let lowest = filter::percentile(points.iter().map(|(point, _)| point.y), 0.0)?;
    let toe_cap_m =
        points.iter().filter(|(_, is_on_toes)| *is_on_toes).map(|(point, _)| point.y - floor).fold(0.0, f32::max);
    points.retain(|(point, _)| {
        point.y < lowest + (-footing::UNDERSIDE * floor).max(footing::THINNEST_UNDERSIDE_M * size)
    });
    let bounds = |on_toes: bool| {
        let part = points.iter().filter(|(_, is_on_toes)| *is_on_toes == on_toes).map(|&(point, _)| (point, point));
        part.reduce(|(low, high), (point, _)| (low.inf(&point), high.sup(&point)))
    };
    let corners = |(low, high): (Vec3, Vec3)| {
        [(low.x, low.z), (high.x, low.z), (low.x, high.z), (high.x, high.z)].map(|(x, z)| Vec3::new(x, floor, z))
    };
    let (low, mut high) = bounds(false).or(bounds(true))?;
    // Without a toe joint, the foot pivots near its tip.
    let toe = if has_toes {
        line.toe
    } else {
        Vec3::new((low.x + high.x) / 2.0, line.toe.y, low.z + footing::PIVOT_ALONG_SHOE * (high.z - low.z))
    };
    let toe_corners = match bounds(true) {
        // The skin bends at the toe joint, so the two boxes meet there.
        Some((toes_low, toes_high)) => {
            high.z = high.z.min(toe.z);
            corners((Vec3::new(toes_low.x, floor, toe.z), toes_high))
        }
        None => [Vec3::new(toe.x, floor, toe.z); 4],
    };
    Some(Sole { toe, foot_corners: corners((low, high)), toe_corners, toe_cap_m })
}
