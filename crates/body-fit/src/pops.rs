//! The fit never pops: where it would make a joint leap, it does less.

use anim_math::{Vec3, filter};
use anim_scene::Motion;
use body_shape::surface::BODY_BONES;
use muscle_space::Bone;

use crate::job::{Freedom, Job};

/// At human size, no joint steps further in a frame than it was played by more than this.
const MOST_EXCESS_M: f32 = 0.035;
/// A hand that is kept far from where it was played, as round a belly, has a longer way: by this share of that.
const DETOUR_SHARE: f32 = 0.3;
/// The fit lets go and takes hold again over about this time.
const LETTING_GO_S: f32 = 0.12;

/// Lessens `shares`, which say how much of the fit each frame gets, around each pop in `fitted`. Whether it has any.
pub(crate) fn restrain(job: &Job, fitted: &Motion, shares: &mut [f32]) -> bool {
    let bones = &job.played.rig.description().bones;
    let skeleton = job.played.rig.skeleton();
    let positions = |frame: usize| {
        let mut unfitted = skeleton.rest_pose().to_vec();
        job.write_start(frame, &mut unfitted);
        [fitted.local_pose(skeleton, frame), unfitted].map(|pose| {
            let joints = job.played.rig.in_model_space(pose);
            Vec::from_iter(Bone::ALL[..BODY_BONES].iter().filter_map(|&bone| Some(joints[bones[bone]?].translation)))
        })
    };
    let (most_m, mut before) = (MOST_EXCESS_M * job.shape.size(), None::<[Vec<Vec3>; 2]>);
    let too_much = |frame: usize| {
        let now = (job.freedom(frame) > Freedom::None).then(|| positions(frame));
        let times_too_far = now.iter().zip(&before).flat_map(|(now, before)| {
            (0..now[0].len()).map(move |joint| {
                let [fitted_m, played_m] = [0, 1].map(|of| (now[of][joint] - before[of][joint]).norm());
                let [moved_m, was_moved_m] = [now, before].map(|both| (both[0][joint] - both[1][joint]).norm());
                (fitted_m - played_m) / (most_m + DETOUR_SHARE * moved_m.min(was_moved_m))
            })
        });
        let most = times_too_far.fold(1.0, f32::max);
        before = now;
        // More than its share, since letting go makes a step of its own.
        1.0 - most.powf(-1.5)
    };
    let cuts: Vec<f32> = (0..shares.len()).map(too_much).collect();
    if cuts.iter().all(|&cut| cut == 0.0) {
        return false;
    }
    let reach = job.played.motion.rate().whole_frames(LETTING_GO_S);
    let cuts = filter::gaussian(&filter::dilate(&cuts, 2 * reach), reach as f32);
    shares.iter_mut().zip(cuts).for_each(|(share, cut)| *share *= 1.0 - cut);
    if let (Some(_), &mut [first, .., last]) = (job.played.cycle, &mut *shares) {
        filter::close_gap(shares, last - first, 2 * reach);
    }
    true
}
