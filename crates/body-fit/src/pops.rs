//! The fit never pops: where it would make a joint leap, it does less.

use anim_math::{Vec3, filter};
use body_shape::surface::{BODY_BONES, Posed};
use muscle_space::Bone;

use crate::job::Job;

/// At human size, no joint steps further in a frame than it was played by more than this.
const MOST_EXCESS_M: f32 = 0.035;
/// A hand that is kept far from where it was played, as round a belly, has a longer way: by this share of that.
const DETOUR_SHARE: f32 = 0.3;
/// The fit lets go and takes hold again over about this time.
const LETTING_GO_S: f32 = 0.12;

/// How much of the fit each frame must give up, so that no joint leaps into it.
pub(crate) struct Pops {
    most_m: f32,
    cuts: Vec<f32>,
    /// The last frame that was seen, with its joints as fitted and as played.
    before: Option<(usize, [[Vec3; BODY_BONES]; 2])>,
}

impl Pops {
    pub(crate) fn new(job: &Job) -> Self {
        let cuts = vec![0.0; job.played.motion.frame_count()];
        Self { most_m: MOST_EXCESS_M * job.shape.size(), cuts, before: None }
    }

    /// Takes the frames that the fit moves, in their order.
    pub(crate) fn see(&mut self, frame: usize, fitted: &Posed, played: &Posed) {
        let now = [fitted, played].map(|posed| std::array::from_fn(|bone| posed.bone(Bone::ALL[bone]).position));
        let Some((_, before)) = self.before.replace((frame, now)).filter(|(last, _)| last + 1 == frame) else { return };
        let times_too_far = (0..BODY_BONES).map(|joint| {
            let [fitted_m, played_m] = [0, 1].map(|of| (now[of][joint] - before[of][joint]).norm());
            let [moved_m, was_moved_m] = [&now, &before].map(|both| (both[0][joint] - both[1][joint]).norm());
            (fitted_m - played_m) / (self.most_m + DETOUR_SHARE * moved_m.min(was_moved_m))
        });
        // More than its share, since letting go makes a step of its own.
        self.cuts[frame] = 1.0 - times_too_far.fold(1.0, f32::max).powf(-1.5);
    }
}

/// Lessens `shares`, which say how much of the fit each frame gets, around each pop. Whether there is any.
pub(crate) fn restrain(job: &Job, Pops { cuts, .. }: Pops, shares: &mut [f32]) -> bool {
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
