//! From the nodes' offsets to every frame of the result.

use anim_math::{curve, filter, rotation};
use anim_scene::{Motion, SceneError};
use body_shape::surface::BODY_BONES;
use muscle_space::kernels::Changes;
use muscle_space::{Bone, Limb};

use crate::anchors::Anchors;
use crate::gaps::Underside;
use crate::hinges::{Bent, MOVE, Offsets};
use crate::job::{Freedom, Job};
use crate::measure::is_of_foot;
use crate::moment::Moment;
use crate::pops::Pops;
use crate::track::Track;
use crate::{pops, solve};

/// What is still under the floor is lifted over about this time.
const LIFTING_S: f32 = 0.05;
/// At human size, skin may be pressed this far into the floor.
const PRESSED_M: f32 = 0.003;
const MOST_RESTRAINTS: usize = 4;

/// How far the fit turned a limb from where it was played.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turned {
    /// The upper or the lower bone of an arm or a leg.
    pub bone: Bone,
    /// The angle between its old and its new direction.
    pub angle: f32,
    /// When, in the clip.
    pub time_s: f32,
}

pub(crate) fn to_motion(job: &Job, offsets: &[Offsets]) -> Result<(Motion, Option<Turned>), SceneError> {
    let (mut track, mut round) = (Track { job, offsets, shares: vec![1.0; job.played.motion.frame_count()] }, 0);
    loop {
        let anchors = Anchors::new(job, &track);
        let held = |moment: &Moment| anchors.hold(moment, track.at(moment.frame));
        let mut pops = Pops::new(job);
        let (fitted, turned) = record(job, &held, &mut pops)?;
        round += 1;
        if round == MOST_RESTRAINTS || !pops::restrain(job, pops, &mut track.shares) {
            return Ok((fitted, turned));
        }
    }
}

/// The motion with the offsets that `held` gives each frame, lifted clear of the floor.
fn record(
    job: &Job,
    held: &dyn Fn(&Moment) -> Offsets,
    pops: &mut Pops,
) -> Result<(Motion, Option<Turned>), SceneError> {
    let lifts = lifts(job, held);
    let finished = |moment: &Moment| {
        let mut offsets = held(moment);
        let lift_m = curve::catmull_rom(&lifts, job.samples.place(moment.frame)).unwrap_or(0.0);
        offsets[MOVE + 1] += lift_m * job.wholeness(moment.frame) / job.shape.size();
        offsets
    };

    let (rig, motion) = (job.played.rig, job.played.motion);
    let (mut changes, mut furthest) = (Changes::new(rig), None::<Turned>);
    let fitted = Motion::record(&motion.name, motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
        job.write_start(frame, pose);
        let first_moved = match job.freedom(frame) {
            Freedom::None => return,
            Freedom::Arms => Bone::LeftShoulder,
            Freedom::Whole => Bone::Hips,
        };
        let joints = job.played.rig.in_model_space(pose.to_vec());
        let moment = job.moment_of(frame, &joints);
        let offsets = match job.played.cycle.filter(|_| frame + 1 == motion.frame_count()) {
            Some(cycle) => solve::a_cycle_later(finished(&job.moment(0)), cycle),
            None => finished(&moment),
        };
        let bent = job.hinges.bend(&moment, &offsets);
        for &bone in &Bone::ALL[first_moved as usize..BODY_BONES] {
            changes.add(bone, bent.posed.bone(bone).position, bent.moves[bone as usize].rotation);
        }
        changes.write(&joints, pose);
        pops.see(frame, &bent.posed, &moment.posed);
        furthest = turns(job, &moment, &bent).chain(furthest).max_by(|a, b| a.angle.total_cmp(&b.angle));
    })?;
    Ok((fitted, furthest))
}

/// For each sample, how far the whole body must rise for its real skin to be clear. The solve saw only some of that.
fn lifts(job: &Job, held: &dyn Fn(&Moment) -> Offsets) -> Vec<f32> {
    let depth_m = |sample: usize| {
        let frame = job.samples.frame(sample);
        if job.freedom(frame) < Freedom::Whole {
            return 0.0;
        }
        let moment = job.moment(frame);
        let posed = job.hinges.bend(&moment, &held(&moment)).posed;
        let floor_m =
            |patch: usize| job.floor_m(&moment.source, posed.patches()[patch].bone) - PRESSED_M * job.shape.size();
        let underside = Underside::new(&posed);
        // Feet that have followed their source's would only be lifted off their footholds.
        let lifts = |&patch: &usize| !(job.pins_ends() && is_of_foot(&posed.patches()[patch]));
        (0..posed.patches().len())
            .filter(lifts)
            .map(|patch| underside.depth_under(patch, floor_m(patch)))
            .fold(0.0, f32::max)
    };
    let depths: Vec<f32> = (0..job.samples.count).map(depth_m).collect();
    let reach = job.samples.steps_in(LIFTING_S);
    let mut lifts = filter::gaussian(&filter::dilate(&depths, reach), reach as f32 / 1.5);
    if job.pins_ends() {
        for (sample, (lift_m, depth_m)) in lifts.iter_mut().zip(depths).enumerate() {
            *lift_m = depth_m + (*lift_m - depth_m) * job.inwardness(job.samples.frame(sample));
        }
    } else if let (Some(_), &[first, .., last]) = (job.played.cycle, &lifts[..]) {
        filter::close_gap(&mut lifts, last - first, 4 * reach);
    }
    lifts
}

fn turns(job: &Job, moment: &Moment, bent: &Bent) -> impl Iterator<Item = Turned> {
    let segments = Limb::ALL
        .into_iter()
        .flat_map(|limb| [0, 1].map(|segment| [segment, segment + 1].map(|joint| limb.bones()[joint])));
    segments.map(|[bone, next]| {
        let [old, new] =
            [&moment.posed, &bent.posed].map(|posed| posed.bone(next).position - posed.bone(bone).position);
        Turned { bone, angle: rotation::angle_between_directions(old, new), time_s: job.time_s(moment.frame) }
    })
}
