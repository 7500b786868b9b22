//! A crowd against single animators, which are its reference.

use std::sync::Arc;

use animator::*;
use fearless_simd::Level;
use muscle_space::{Bone, TwistJoint};
use surefoot_tests::{Played, reference, rig_of, scene};

const TICK_S: f64 = 1.0 / 45.0;

fn instruction_sets() -> Vec<Level> {
    let mut levels = vec![Level::fallback(), Level::baseline(), Level::new()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels
        .extend(Level::new().as_sse4_2().map(Level::Sse4_2).into_iter().chain(Level::new().as_avx2().map(Level::Avx2)));
    levels
}

fn clips() -> Vec<Clip> {
    let baked = |name: &str| {
        let Played { rig, motion, .. } = Played::of(&reference(&format!("{name}.bvh")).bytes);
        Clip::new(retarget::bake(&rig, &motion, &Default::default()).unwrap().clip).unwrap()
    };
    let stored = [&include_bytes!("../golden/v1_walk.muscle")[..], include_bytes!("../golden/v1_everything.muscle")];
    ["run", "turn", "jump", "wave"]
        .map(baked)
        .into_iter()
        .chain(stored.map(|bytes| Clip::from_bytes(bytes).unwrap()))
        .collect()
}

fn rig(name: &str) -> Arc<Rig> {
    rig_of(&scene(&reference(name).bytes)).into()
}

/// Hills, with a void in one corner.
fn hills(point: Vec3) -> Option<Surface> {
    let normal = Vec3::new(0.0, 1.0, -0.1 * point.z.cos()).normalize();
    (point.x < 6.0 || point.z < 1.0).then_some(Surface { normal, ..Surface::level(0.1 * point.z.sin()) })
}

/// No two are alike, and every eleventh plays nothing.
fn mix(clips: &[Clip], n: usize) -> ClipMix {
    let track = |k: usize| {
        let mut track = MixTrack::looping(&clips[(n + k * k) % clips.len()]).weighted(((n + k) % 11 * (n % 11)) as f32);
        track.speed = [1.0, 1.3, 0.7, -1.0][(n / 2 + k) % 4];
        track.mirror = (n + k).is_multiple_of(5);
        track.looping = n % 7 != 3;
        track
    };
    let tracks = (0..1 + n % 3).map(track);
    let mut mix = if n.is_multiple_of(2) { ClipMix::new(tracks) } else { ClipMix::in_step(tracks) };
    mix.seek(0.31 * n as f64);
    mix
}

/// A crowd, with an animator for each of its members.
struct Twins {
    crowd: Crowd,
    singles: Vec<(MemberId, Animator)>,
}

impl Twins {
    fn new(rig: &Arc<Rig>, clips: &[Clip], size: usize) -> Self {
        let mut twins = Self { crowd: Crowd::new(rig.clone()), singles: Vec::new() };
        (1..=size).for_each(|n| twins.join(clips, n));
        twins
    }

    fn join(&mut self, clips: &[Clip], n: usize) {
        let (mut single, position) = (Animator::new(self.crowd.rig().clone()), Vec3::x() * n as f32);
        single.add_skill(single.base_layer(), "mix", mix(clips, n), Default::default());
        single.play("mix").unwrap();
        single.set_place(position, n as f32);
        self.singles.push((self.crowd.join(mix(clips, n), position, n as f32), single));
    }

    fn tick(&mut self) {
        self.crowd.update(TICK_S, &hills);
        for (id, single) in &mut self.singles {
            single.update(TICK_S, &hills);
            let (member, matrices) = self.crowd.get(*id).unwrap();
            let mut expected = matrices.to_vec();
            single.write_model_matrices(&mut expected);
            let apart =
                matrices.iter().zip(&expected).map(|(own, expected)| (own - expected).amax()).fold(0.0, f32::max);
            assert!(
                apart < 1e-4 && matrices.iter().flatten().all(|entry| entry.is_finite()),
                "{apart} apart on {:?}",
                self.crowd.instructions
            );
            assert!((member.place().position - single.place().position).norm() < 1e-4);
            assert!(member.events().map(|event| event.name().to_owned()).eq(single.events().iter().map(Event::name)));
        }
    }
}

#[test]
fn a_member_has_its_animators_pose_on_every_instruction_set_and_in_any_size_of_crowd() {
    let clips = clips();
    for (level, rig) in
        instruction_sets().into_iter().flat_map(|level| [(level, rig("stout.glb")), (level, rig("slim.glb"))])
    {
        for size in [0, 1, 3, 16, 17, 37] {
            let mut twins = Twins::new(&rig, &clips, size);
            twins.crowd.instructions = level;
            (0..90).for_each(|_| twins.tick());
        }
    }
}

#[test]
fn members_keep_their_locks_while_others_join_and_leave() {
    let clips = clips();
    let mut twins = Twins::new(&rig("stout.glb"), &clips, 35);
    for tick in 0..120 {
        if tick % 3 == 0 {
            twins.join(&clips, tick);
        } else if tick < 70 {
            let (id, _) = twins.singles.remove(tick * 7 % twins.singles.len());
            assert_eq!(twins.crowd.leave(id).unwrap().id(), id);
            assert!(twins.crowd.leave(id).is_none() && twins.crowd.get(id).is_none());
        }
        twins.tick();
    }
    assert_eq!(twins.crowd.members().len(), twins.singles.len());
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let (clips, rig) = (clips(), rig("stout.glb"));
    let mut alone = Twins::new(&rig, &clips, 203).crowd;
    (0..30).for_each(|_| alone.update(TICK_S, &hills));
    for threads in [1, 2, 5] {
        let mut crowd = Twins::new(&rig, &clips, 203).crowd;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..30).for_each(|_| crowd.par_update(TICK_S, &hills)));
        assert!(crowd.matrices() == alone.matrices());
    }
}

#[test]
fn local_pose_model_pose_and_matrices_agree_even_through_twist_joints() {
    let plain = Rig::standard();
    let (mut joints, mut description) = (plain.skeleton().joints().to_vec(), plain.description().clone());
    let mut parent = plain.bones()[Bone::LeftLowerArm];
    for fraction in [0.3, 0.7] {
        let rest = Transform { scale: Vec3::repeat(1.5), ..Transform::from_translation(Vec3::new(0.08, 0.02, 0.0)) };
        description.twist_joints.push(TwistJoint { joint: joints.len(), bone: Bone::LeftLowerArm, fraction });
        description.stance.push(rest);
        joints.push(anim_scene::Joint::new("twist", parent.replace(joints.len()), rest));
    }
    let twisting = Rig::new(anim_scene::Skeleton::new(joints).unwrap(), description).unwrap();

    let clips = clips();
    for rig in [twisting.into(), rig("stout.glb")] {
        let mut twins = Twins::new(&rig, &clips, 6);
        (0..20).for_each(|_| twins.tick());
        for (id, single) in &twins.singles {
            let [mut local, mut model] = [(); 2].map(|()| rig.skeleton().rest_pose().to_vec());
            single.write_local_pose(&mut local);
            single.write_model_pose(&mut model);
            rig.skeleton().local_to_world(rig.description().to_model, &mut local);
            for ((local, model), matrix) in local.iter().zip(&model).zip(twins.crowd.get(*id).unwrap().1) {
                let point = Vec3::new(0.1, 0.2, -0.1);
                assert!((local.point(point) - model.point(point)).norm() < 1e-4);
                assert!(((matrix * point.push(1.0)).xyz() - model.point(point)).norm() < 1e-5);
            }
        }
    }
}

#[test]
fn a_fade_moves_all_the_weight_evenly() {
    let clips = clips();
    let mut crowd = Crowd::new(Rig::standard());
    let id = crowd.join(
        ClipMix::new([MixTrack::looping(&clips[0]), MixTrack::once(&clips[1]).weighted(0.0)]),
        Vec3::zeros(),
        0.0,
    );
    crowd.get_mut(id).unwrap().mix.fade_to(1, 1.0);
    for expected in [0.25, 0.5, 0.75, 1.0, 1.0] {
        crowd.update(0.25, &Surface::level(0.0));
        let tracks = crowd.members()[0].mix.tracks();
        assert!((tracks[1].weight - expected).abs() < 1e-6 && (tracks[0].weight + expected - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_packed_clip_is_smaller_and_plays_the_same() {
    use surefoot::animator::{Clip, ClipMix, Crowd, MixTrack, Rig, Surface};
    let unpacked = Clip::from_bytes(include_bytes!("../golden/v1_walk.muscle")).unwrap();
    let packed = Clip::packed(unpacked.muscle_clip().clone()).unwrap();
    assert!(packed.size_in_memory() < unpacked.size_in_memory() / 2);
    let mut crowd = Crowd::new(Rig::standard());
    for clip in [&packed, &unpacked] {
        crowd.join(ClipMix::new([MixTrack::looping(clip)]), Default::default(), 0.0);
    }
    for _ in 0..300 {
        crowd.update(1.0 / 70.0, &Surface::level(0.0));
        let (own, other) = crowd.matrices().split_at(22);
        assert!(own.iter().zip(other).all(|(own, other)| (own - other).amax() < 1e-3));
    }
}
