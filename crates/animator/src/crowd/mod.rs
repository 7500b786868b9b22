//! Many characters on one rig.

mod batch;
mod member;

use std::sync::Arc;

use anim_math::lanes::MOST_LANES;
use anim_math::{Mat4, Vec3};
use batch::{Batch, Shared};
use body_shape::ArmGuard;
use fearless_simd::Level;
use foot_lock::{Ground, LockSettings};
use foot_shape::Shoe;
pub use member::{Member, MemberId};
use muscle_space::Rig;
use slotmap::{DefaultKey, SlotMap};

use crate::feet::LockMemory;
use crate::sample::Sample;
use crate::walker::Walker;
use crate::world::Borrowed;
use crate::{Animator, AnimatorSettings, ClipMix};

/// The left and the right locks of one lane group.
type Locks = [LockMemory<MOST_LANES>; 2];

/// A matrix on a cache line of its own. One that straddles two takes twice as long to write.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line(Mat4);

/// What a crowd does after blending. The defaults are an [`Animator`]'s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdSettings {
    /// Whether root motion moves the members. Otherwise the game moves them with [`Member::set_place`].
    pub moves_itself: bool,
    /// The lock, at human size, or `None` to leave the feet as they are blended. The toes' height is the rig's own.
    pub lock: Option<LockSettings>,
    /// The share by which a leg near full extension may lengthen.
    pub stretch: f32,
    /// Members are updated on every nth tick, and take turns. Keep a crowd for each level of detail, and move members
    /// between them with [`Crowd::leave`] and [`Crowd::rejoin`].
    pub every: u32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        let AnimatorSettings { moves_itself, lock, goals, .. } = AnimatorSettings::default();
        Self { moves_itself, lock, stretch: goals.stretch, every: 1 }
    }
}

/// Characters that share a rig, each with its own clips, times, weights and locks, evaluated in SIMD lanes.
///
/// A member gets the pose that an [`Animator`] gives for the same [`ClipMix`]. It runs no other skills. A clone
/// gives the same poses for the same calls.
///
/// ```
/// use animator::{Clip, ClipMix, Crowd, Rig, Surface, MixTrack, Vec3};
/// # let rig = Rig::standard();
/// # let mut builder = clip_format::ClipBuilder::new(clip_format::ClipInfo::new("walk", anim_math::FrameRate::THIRTY));
/// # builder.push(&clip_format::Frame::new(rig.extract(rig.stance())));
/// # let walk = Clip::new(builder.finish()?)?;
/// # let run = walk.clone();
///
/// let mut crowd = Crowd::new(rig);
/// for n in 0..100u8 {
///     let mut mix = ClipMix::in_step([MixTrack::looping(&walk).weighted(0.6), MixTrack::looping(&run).weighted(0.4)]);
///     mix.seek(0.37 * f64::from(n));
///     crowd.join(mix, Vec3::x() * f32::from(n), 0.0);
/// }
/// crowd.update(1.0 / 60.0, &Surface::level(0.0));
/// for (member, matrices) in crowd.iter() {
///     assert_eq!((member.place().position.y, matrices.len()), (0.0, 22));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Crowd {
    /// They may change between any two ticks.
    pub settings: CrowdSettings,
    /// In a release build, the widest that the processor has. Tests try each.
    pub instructions: Level,
    shared: Shared,
    rest_matrices: Vec<Mat4>,
    indices: SlotMap<DefaultKey, usize>,
    members: Vec<Member>,
    locks: Vec<Locks>,
    matrices: Vec<Line>,
    ticks: usize,
}

impl Crowd {
    /// A crowd with nobody in it. Pass an `Arc` to share a rig.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let rig = rig.into();
        let mut rest_matrices = vec![Mat4::identity(); rig.skeleton().joints().len()];
        Animator::new(rig.clone()).write_model_matrices(&mut rest_matrices);
        Self {
            settings: CrowdSettings::default(),
            // Unoptimised, the widest lanes need more stack than a main thread has on Windows.
            instructions: if cfg!(debug_assertions) { Level::baseline() } else { Level::new() },
            rest_matrices,
            indices: SlotMap::default(),
            members: Vec::new(),
            locks: Vec::new(),
            matrices: Vec::new(),
            ticks: 0,
            shared: Shared { shoes: Shoe::pair(&rig), guard: None, rest: Sample::at_rest(&rig), rig },
        }
    }

    /// The rig that all its members have.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.shared.rig
    }

    /// Keeps the hands and forearms out of the trunk and thighs, or with `None`, as at first, lets them be. The guard
    /// must have been made for this rig.
    pub fn set_arm_guard(&mut self, guard: Option<Arc<ArmGuard>>) {
        self.shared.guard = guard;
    }

    /// Adds a member that faces `heading` radians about +Y. It is at rest until the next update.
    pub fn join(&mut self, mix: ClipMix, position: Vec3, heading: f32) -> MemberId {
        let mut walker = Walker::default();
        walker.set_place(position, heading);
        self.rejoin(Member::new(mix, walker, None))
    }

    /// Adds a member that has left a crowd of this rig, or that [was an animator](Animator::to_member). It goes on as it
    /// was, under a new key.
    pub fn rejoin(&mut self, mut member: Member) -> MemberId {
        let (index, locks) = (self.members.len(), member.locks.take());
        let id = MemberId(self.indices.insert(index));
        self.members.push(Member { id, is_new: true, ..member });
        self.matrices.extend(self.rest_matrices.iter().copied().map(Line));
        self.locks.resize_with(self.members.len().div_ceil(MOST_LANES), Locks::default);
        self.replace_locks(index, locks.map_or_else(Default::default, |locks| *locks));
        id
    }

    /// Takes a member out. The last one takes its place in the order, so that the lanes stay full.
    pub fn leave(&mut self, id: MemberId) -> Option<Member> {
        let (index, joints) = (self.indices.remove(id.0)?, self.rest_matrices.len());
        let (mut member, last) = (self.members.swap_remove(index), self.members.len());
        member.locks = Some(self.replace_locks(index, Default::default()).into());
        if let Some(moved) = self.members.get(index) {
            self.indices[moved.id.0] = index;
            self.matrices.copy_within(last * joints.., index * joints);
            let locks = self.replace_locks(last, Default::default());
            self.replace_locks(index, locks);
        }
        self.matrices.truncate(last * joints);
        self.locks.truncate(last.div_ceil(MOST_LANES));
        Some(member)
    }

    fn replace_locks(&mut self, index: usize, [left, right]: [LockMemory<1>; 2]) -> [LockMemory<1>; 2] {
        let ([lefts, rights], lane) = (&mut self.locks[index / MOST_LANES], index % MOST_LANES);
        [lefts.replace(lane, left), rights.replace(lane, right)]
    }

    /// Every member.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// One member and its matrices. `None` if it has left.
    pub fn get(&self, id: MemberId) -> Option<(&Member, &[Mat4])> {
        self.iter().nth(*self.indices.get(id.0)?)
    }

    /// One member, to change. `None` if it has left.
    pub fn get_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.get_mut(*self.indices.get(id.0)?)
    }

    /// Each member with its matrices: one for each joint of the skeleton, relative to its root, in metres with +Y up.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Member, &[Mat4])> {
        self.members.iter().zip(self.matrices().chunks_exact(self.rest_matrices.len()))
    }

    /// All the matrices in one run, in the order of [`members`](Self::members), as a renderer uploads them.
    pub fn matrices(&self) -> &[Mat4] {
        bytemuck::cast_slice(&self.matrices)
    }

    /// The memory that its members take, without their matrices and the clips that they share.
    pub fn size_in_memory(&self) -> usize {
        let tracks: usize = self.members.iter().map(|member| member.mix.heap_bytes()).sum();
        size_of_val(&self.members[..])
            + size_of_val(&self.locks[..])
            + self.indices.len() * 2 * size_of::<usize>()
            + self.members.len() * crate::terrain::Terrain::HEAP_BYTES
            + tracks
    }

    /// Says who is updated in this tick, and over how long. Members that share lanes must do both alike.
    fn take_turns(&mut self, dt_s: f64) {
        let dt_s = anim_math::usable_step_s(dt_s);
        self.ticks = (self.ticks + 1) % self.settings.every.max(1) as usize;
        for (turn, members) in (self.ticks..).zip(self.members.chunks_mut(MOST_LANES)) {
            let is_due = turn % self.settings.every.max(1) as usize == 0 || members.iter().any(|member| member.is_new);
            let waited_s = dt_s + if members[0].is_skipped { members[0].waited_s } else { 0.0 };
            for member in members {
                member.waited_s = waited_s;
                member.is_skipped = !is_due;
                member.is_new = false;
            }
        }
    }

    /// Runs one tick, and allocates nothing. `ground` is asked about points in the world.
    pub fn update(&mut self, dt_s: f64, ground: &(impl Ground + ?Sized)) {
        self.take_turns(dt_s);
        let matrices = bytemuck::cast_slice_mut(&mut self.matrices);
        let batch = Batch { members: &mut self.members, locks: &mut self.locks, matrices };
        batch.run(&self.shared, self.settings, self.instructions, &Borrowed(ground));
    }

    /// [`update`](Self::update) on rayon's threads. The poses don't depend on how many there are.
    #[cfg(feature = "rayon")]
    pub fn par_update(&mut self, dt_s: f64, ground: &(impl Ground + Sync + ?Sized)) {
        use rayon::prelude::*;

        self.take_turns(dt_s);
        // A few tasks for each thread even out their loads, and each task has its scratch space to set up.
        let groups = self.locks.len().div_ceil(4 * rayon::current_num_threads()).clamp(1, 16);
        let (members, matrices) = (groups * MOST_LANES, groups * MOST_LANES * self.rest_matrices.len());
        (
            self.members.par_chunks_mut(members),
            self.locks.par_chunks_mut(groups),
            self.matrices.par_chunks_mut(matrices),
        )
            .into_par_iter()
            .for_each(|(members, locks, matrices)| {
                let batch = Batch { members, locks, matrices: bytemuck::cast_slice_mut(matrices) };
                batch.run(&self.shared, self.settings, self.instructions, &Borrowed(ground));
            });
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Crowd")
            .field("settings", &self.settings)
            .field("members", &self.members.len())
            .finish_non_exhaustive()
    }
}
