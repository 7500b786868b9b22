//! Feet on the reference clips, whose contacts are known exactly.

use anim_math::{FrameRate, Rigid, Side, Vec3, horizontal, rotation};
use anim_scene::Motion;
use contact_detect::{Contact, Contacts, Part};
use muscle_space::{Bone, Limb, Rig};
use surefoot::{CleanMethod, FeetMethod, File, Format, JobOptions, Source};
use surefoot_tests::*;

fn parse(csv: &str) -> Contacts {
    let contact = |row: &str| {
        let fields: Vec<&str> = row.split(',').collect();
        let side = if fields[0].starts_with("Left") { Side::Left } else { Side::Right };
        let part = if fields[0].ends_with("Toes") { Part::Toes } else { Part::Heel };
        Contact { side, part, start_s: fields[1].parse().unwrap(), end_s: fields[2].parse().unwrap() }
    };
    Contacts::new(csv.lines().skip(1).map(contact).collect()).unwrap()
}

fn truth(clip: &str) -> Contacts {
    parse(std::str::from_utf8(&reference(&format!("{clip}.csv")).bytes).unwrap())
}

/// The furthest that a toe gets from where it landed, within any true contact.
fn drift(played: &Played, contacts: &Contacts) -> f32 {
    let of_side = |side: Side| {
        let flags = contacts.flags(side, Part::Toes, played.motion.rate(), played.postures.len());
        let toes: Vec<Vec3> = played.postures.iter().map(|posture| played.rig.toe_point(posture, side)).collect();
        let runs: Vec<_> = anim_math::filter::runs(&flags).collect();
        runs.into_iter()
            .flat_map(|run| {
                run.clone().map(|frame| horizontal(toes[frame] - toes[run.start]).norm()).collect::<Vec<_>>()
            })
            .fold(0.0, f32::max)
    };
    of_side(Side::Left).max(of_side(Side::Right))
}

fn onto(motion: Source, character: &Source, format: Format, feet: FeetMethod) -> Vec<u8> {
    let mut settings = JobOptions::default();
    settings.feet = feet;
    surefoot_tests::retarget_under(&[motion], character, format, &settings).unwrap().bytes
}

#[test]
fn found_contacts_cover_the_true_ones_and_little_else() {
    for (clip, stride) in CLIPS.into_iter().flat_map(|clip| [(clip, 1.0), (clip, 1.25), (clip, 0.0)]) {
        let motion = sliding(clip, stride);
        let frames = Played::of(&motion.file.bytes).postures.len();
        let found = parse(&surefoot::contacts(&motion).unwrap().csv);
        for side in Side::BOTH {
            let [found, truth] =
                [&found, &truth(clip)].map(|contacts| contacts.flags(side, Part::Toes, FrameRate::THIRTY, frames));
            // In place, a take-off looks like ground that suddenly speeds up.
            let slack = if stride == 0.0 { 4 } else { 2 };
            let is_edge = |frame: usize| {
                truth[frame.saturating_sub(slack)..(frame + slack + 1).min(frames)].contains(&!truth[frame])
            };
            assert!(
                (0..frames).all(|frame| found[frame] == truth[frame] || is_edge(frame)),
                "{clip} × {stride}, {side:?}"
            );
        }
    }
}

#[test]
fn retargeted_feet_hold_and_the_mesh_stays_above_the_floor() {
    for clip in CLIPS {
        let mut motion = source(&format!("{clip}.bvh"));
        motion.contacts = Some(reference(&format!("{clip}.csv")));
        let bytes = onto(motion, &source("stout.glb"), Format::Glb, FeetMethod::Clean);
        let played = Played::of(&bytes);
        assert!(drift(&played, &truth(clip)) < 1e-3, "{clip}");

        let shoes = scene(&bytes).meshes.remove(1);
        for posture in &played.postures {
            for (position, influences) in shoes.vertices() {
                let bone = played.rig.bones().bone_of(influences[0].joint.into()).unwrap();
                let moved =
                    posture.position(bone) + posture.turn(bone) * (position - played.rig.stance().position(bone));
                assert!(moved.y > -0.015, "{clip}: {bone} is at {}", moved.y);
            }
        }
    }
}

#[test]
fn cleaning_keeps_the_floor_the_travel_and_the_upper_body() {
    let slid = sliding("walk", 1.2);
    let before = Played::of(&slid.file.bytes);
    for (method, most_drift) in [(CleanMethod::Direct, 0.002), (CleanMethod::Sweeps, 0.02), (CleanMethod::Lock, 0.02)] {
        let after = Played::of(&surefoot_tests::cleaned(&slid, method).bytes);
        assert!(drift(&after, &truth("walk")) < most_drift, "{method:?}: {}", drift(&after, &truth("walk")));
        assert!((after.track(Bone::LeftToes)[0].y - 0.02).abs() < 0.003);
        let travel = |played: &Played| (played.track(Bone::Hips)[66] - played.track(Bone::Hips)[0]).xz();
        assert!((travel(&after) - travel(&before)).norm() < 0.002);
        assert!(
            rotation::angle_between(after.postures[30].turn(Bone::LeftHand), before.postures[30].turn(Bone::LeftHand))
                < 1e-3
        );
    }
}

#[test]
fn a_clip_played_in_place_stays_in_place() {
    let in_place = sliding("walk", 0.0);
    let cleaned = surefoot_tests::cleaned(&in_place, CleanMethod::Direct);
    assert!(Played::of(&cleaned.bytes).furthest_from(&Played::of(&in_place.file.bytes)) < 0.04);
    assert!(cleaned.report.clips[0].feet.as_ref().unwrap().after.slide_cm_s < 0.2);
}

#[test]
fn a_clip_with_no_contacts_or_one_frame_comes_back_unchanged() {
    let mut unlabelled = sliding("walk", 1.2);
    unlabelled.contacts = Some(File { path: "none.csv".into(), bytes: "joint,start_s,end_s\n".into() });
    let Played { rig, mut motion, .. } = Played::of(&unlabelled.file.bytes);
    motion.drop_leading_frames(usize::MAX);
    for source in [unlabelled, as_bvh(&rig, &motion)] {
        let cleaned = surefoot_tests::cleaned(&source, CleanMethod::Direct);
        assert!(Played::of(&cleaned.bytes).furthest_from(&Played::of(&source.file.bytes)) < 1e-5);
    }
}

fn with_legs(thigh: f32, has_toes: bool) -> Rig {
    let standard = Rig::standard();
    let place = |(bone, _): (Bone, usize)| {
        let at = standard.stance().position(bone);
        match bone.on(Side::Left) {
            Bone::LeftLowerLeg => Some((bone, Vec3::new(at.x, 0.98 - thigh, 0.0))),
            Bone::LeftFoot => Some((bone, at)),
            Bone::LeftToes => has_toes.then_some((bone, at)),
            _ => Some((bone, at + Vec3::y() * 0.05)),
        }
    };
    Rig::from_positions(&standard.bones().mapped().filter_map(place).collect::<Vec<_>>()).unwrap()
}

fn at_rest(rig: &Rig) -> Source {
    as_bvh(rig, &Motion::new("rest", FrameRate::THIRTY, 1, Vec::new()).unwrap())
}

#[test]
fn a_squat_keeps_its_toes_on_a_leg_of_other_proportions() {
    let rig = with_legs(0.45, true);
    let squat = Motion::record("squat", FrameRate::THIRTY, 61, rig.skeleton(), |frame, joints| {
        let mut posture = rig.stance().clone();
        let lowered = posture.position(Bone::Hips) - Vec3::y() * (0.02 + 0.4 * (frame as f32 / 19.1).sin().powi(2));
        rig.move_bone(&mut posture, Bone::Hips, lowered, Default::default());
        for limb in [Limb::LeftLeg, Limb::RightLeg] {
            let foot = Rigid { position: rig.stance().position(limb.bones()[2]), ..Rigid::default() };
            let _ = muscle_space::reach(&rig, &mut posture, limb, foot, &muscle_space::GoalSettings::uniform(1.0, 0.0));
        }
        rig.write_local_pose(&posture, joints);
    });
    let toes = |feet| {
        Played::of(&onto(as_bvh(&rig, squat.as_ref().unwrap()), &at_rest(&with_legs(0.55, true)), Format::Bvh, feet))
            .track(Bone::LeftToes)
    };
    let moved = |toes: Vec<Vec3>| toes.iter().map(|toe| (toe - toes[0]).norm()).fold(0.0, f32::max);
    assert!(moved(toes(FeetMethod::Off)) > 0.05);
    assert!(moved(toes(FeetMethod::Clean)) < 1e-3);
}

#[test]
fn a_rig_without_toes_is_planted_by_a_stand_in() {
    let rig = with_legs(0.52, false);
    let output = surefoot::retarget(&[source("walk.bvh")], &at_rest(&rig), Format::Bvh).unwrap();
    let played = Played::of(&output.bytes);
    assert!(drift(&played, &truth("walk")) < 0.004, "{}", drift(&played, &truth("walk")));
}

#[test]
fn a_looping_clip_closes_its_seam() {
    let retargeted = onto(source("walk.bvh"), &source("stout.glb"), Format::Glb, FeetMethod::Clean);
    let cleaned = surefoot_tests::cleaned(&sliding("walk", 1.2), CleanMethod::Direct).bytes;
    for played in [retargeted, cleaned].map(|bytes| Played::of(&bytes)) {
        assert!(played.rig.cycle_of(&played.motion).is_some());
    }
}

#[test]
fn a_characters_own_clip_keeps_its_height_when_its_feet_never_reach_the_floor() {
    let mut file = gltf_io::Gltf::read(&reference("slim.glb").bytes, &Default::default()).unwrap();
    let hips = file.skeleton().find("Hips").unwrap();
    for (frames, lift) in [(1, 0.4), (30, 0.4), (30, -0.6)] {
        let raised = |_, pose: &mut [anim_math::Transform]| pose[hips].translation.y = 1.03 + lift;
        let name = format!("{frames} {lift}");
        file.append(
            &Motion::record(&name, FrameRate::THIRTY, frames, file.skeleton(), raised).unwrap(),
            &Default::default(),
        )
        .unwrap();
        let mut motion = in_memory("chair.glb", file.to_glb().unwrap());
        motion.options.animation = Some(name);
        let played = Played::of(&onto(motion, &source("slim.glb"), Format::Glb, FeetMethod::Clean));
        let height_m = played.track(Bone::Hips)[0].y;
        assert!((height_m - 1.03 - lift).abs() < 1e-3, "{frames} frames at {lift}: {height_m}");
    }
}

#[test]
fn bare_positions_are_planted_by_each_method() {
    let Played { rig, motion, .. } = Played::of(&sliding("walk", 1.2).file.bytes);
    let (mut points, parents): (_, Vec<_>) =
        (Vec::new(), rig.skeleton().joints().iter().map(|joint| joint.parent).collect());
    rig.each_frame(&motion, |_, _, joints| points.extend(joints.iter().map(|joint| joint.translation)));
    let skating = foot_clean::PointMotion::new(&points, &parents, motion.rate(), None).unwrap();
    let contacts = contact_detect::detect(skating.feet(), &Default::default());
    let slide_m_s = |points: &[_]| {
        let motion = foot_clean::PointMotion::new(points, &parents, motion.rate(), None).unwrap();
        contact_detect::measure(motion.feet(), &contact_detect::Footholds::new(motion.feet(), &contacts)).slide_m_s
    };
    assert!(slide_m_s(&points) > 0.1);
    for (method, most) in [(CleanMethod::Direct, 0.002), (CleanMethod::Lock, 0.03), (CleanMethod::Sweeps, 0.05)] {
        let mut settings = foot_clean::CleanSettings::default();
        settings.method = method;
        let after = slide_m_s(&skating.clean(&contacts, &settings).unwrap());
        assert!(after < most, "{method:?} {after}");
    }
}

#[test]
fn every_job_goes_by_the_same_contacts_where_an_ankle_is_turned_over() {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let foot = rig.bones()[Bone::LeftFoot].unwrap();
    let faulty =
        anim_scene::Motion::record("walk", motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
            motion.write_local_pose(rig.skeleton(), frame, pose);
            if (30..60).contains(&frame) {
                pose[foot].rotation *= anim_math::rotation::about(anim_math::Vec3::z(), 3.0);
                pose[foot].rotation *= anim_math::rotation::about(anim_math::Vec3::x(), 0.5 * (frame % 2) as f32);
            }
        });
    let faulty = as_bvh(&rig, &faulty.unwrap());
    let retargeted = surefoot::retarget(std::slice::from_ref(&faulty), &source("slim.glb"), Format::Glb);
    let reports = [
        surefoot::contacts(&faulty).unwrap().report,
        cleaned(&faulty, CleanMethod::Direct).report,
        retargeted.unwrap().report,
    ];
    let [found, cleaned, retargeted] = reports.map(|report| report.clips[0].feet.as_ref().unwrap().stances);
    assert_eq!([found, cleaned], [retargeted; 2]);
}
