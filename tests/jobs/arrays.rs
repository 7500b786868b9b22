//! Arrays and markers, as researchers save them.

use std::io::{Cursor, Write};

use anim_math::{Vec3, rotation};
use muscle_space::Bone;
use surefoot::{Format, Source};
use surefoot_tests::*;

fn npz(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn converted(source: &Source) -> Played {
    Played::of(&surefoot::convert(source, Format::Glb).unwrap().bytes)
}

fn refusal(bytes: Vec<u8>) -> String {
    surefoot::inspect(&in_memory("motion.npy", bytes)).unwrap_err().to_string()
}

/// The furthest that an elbow, a wrist, a knee or an ankle is from its point.
fn miss_m(played: &Played, points: &[[Vec3; 22]]) -> f32 {
    let of_joint = |joint: usize| {
        played.track(AS_SMPL[joint]).into_iter().zip(points).map(move |(own, pose)| (own - pose[joint]).norm())
    };
    [4, 5, 7, 8, 18, 19, 20, 21].into_iter().flat_map(of_joint).fold(0.0, f32::max)
}

#[test]
fn every_order_of_axes_gives_a_skeleton_that_follows_the_points() {
    let points = smpl_points(&source("turn.bvh"));
    let (frames, rows) = (points.len(), || points.iter().flatten().flatten().copied());
    let frames_last = || (0..66).flat_map(|value| points.iter().map(move |pose| pose[value / 3][value % 3]));
    let columns = (0..66).flat_map(|value| points.iter().map(move |pose| pose[value % 22][value / 22]));
    let forms = [
        npy(&[frames, 22, 3], rows()),
        npy(&[1, frames, 22, 3], rows()),
        npy(&[1, 22, 3, frames], frames_last()),
        npy_with("<f4", "True", &[frames, 22, 3], columns),
        npz(&[("text", npy_with("|O", "False", &[], [])), ("joints", npy(&[frames, 22, 3], rows()))]),
    ];
    for form in forms {
        assert!(miss_m(&converted(&at_30_hz(form)), &points) < 0.03);
    }
    let batch = in_memory("batch.npy", npy(&[2, frames, 22, 3], rows().chain(rows())));
    let output = put_on(&source("slim.glb"), batch, |_| {});
    assert_eq!(
        Vec::from_iter(output.report.clips.iter().map(|clip| (&*clip.name, clip.fps))),
        [("batch_1", 20.0), ("batch_2", 20.0)]
    );
    assert!(codes(&output).contains(&"rate-guessed"));
}

#[test]
fn humanml_features_give_back_their_positions_and_normalised_ones_are_refused() {
    let mut points = smpl_points(&source("turn.bvh"));
    let start = anim_math::horizontal(points[0][0]);
    points.iter_mut().flatten().for_each(|point| *point -= start);
    let heading = |frame: usize| 0.02 * frame as f32;
    let mut features = Vec::new();
    for (frame, pose) in points.iter().enumerate() {
        let next = points.get(frame + 1).unwrap_or(pose);
        let step = rotation::about(Vec3::y(), -heading(frame + 1)) * (next[0] - pose[0]);
        features.extend([-0.01, step.x, step.z, pose[0].y]);
        let own = |point: &Vec3| {
            <[f32; 3]>::from(rotation::about(Vec3::y(), -heading(frame)) * (point - anim_math::horizontal(pose[0])))
        };
        features.extend(pose[1..].iter().flat_map(own).chain([0.0; 263 - 67]));
    }
    assert!(miss_m(&converted(&at_30_hz(npy(&[points.len(), 263], features.clone()))), &points) < 0.03);
    assert!(refusal(npy(&[points.len(), 263], features.iter().map(|value| value * 9.0))).contains("normalised"));
}

#[test]
fn human_3_6_m_has_its_right_leg_first_and_its_toeless_feet_lie_flat() {
    let points = smpl_points(&source("walk.bvh"));
    let layout = |pose: &[Vec3; 22]| {
        let mut own = [0, 2, 5, 8, 1, 4, 7, 6, 12, 15, 15, 16, 18, 20, 17, 19, 21].map(|joint| pose[joint]);
        (own[9], own[10]) = (own[9] + Vec3::z() * 0.1, own[10] + Vec3::y() * 0.1);
        own
    };
    let values: Vec<[Vec3; 17]> = points.iter().map(layout).collect();
    let played = converted(&at_30_hz(npy(&[points.len(), 17, 3], values.iter().flatten().flatten().copied())));
    assert!(miss_m(&played, &points) < 0.04);
    assert!((played.postures[3].turn(Bone::LeftFoot) * Vec3::y()).y > 0.99);
}

#[test]
fn smpl_poses_of_each_variant_turn_the_same_joints_and_a_lost_frame_is_bridged() {
    for (joints, first_finger) in [(24, None), (52, Some(22)), (55, Some(25))] {
        let mut pose = vec![Vec3::zeros(); joints];
        (pose[0].x, pose[18].y) = (std::f32::consts::FRAC_PI_2, -1.5);
        first_finger.into_iter().for_each(|finger| pose[finger].z = -1.0);
        let mut poses = vec![pose; 20];
        poses[9][4].x = f32::NAN;
        let archive = in_memory(
            "amass.npz",
            npz(&[
                ("gender", npy_with("|O", "False", &[], [])),
                ("poses", npy(&[20, 3 * joints], poses.iter().flatten().flatten().copied())),
                ("trans", npy(&[20, 3], (0..20).flat_map(|frame| [0.0, 0.001 * frame as f32, 0.95]))),
                ("mocap_frame_rate", npy(&[], [60.0])),
            ]),
        );
        let cleaned = surefoot::clean(&archive, Format::Glb).unwrap();
        let played = Played::of(&cleaned.bytes);
        assert!(played.motion.rate().hertz() == 60.0 && codes(&cleaned).contains(&"steadied"));
        let posture = &played.postures[9];
        assert!((posture.position(Bone::LeftHand) - posture.position(Bone::LeftLowerArm)).z > 0.2);
        let finger = rotation::angle_between(posture.turn(Bone::LeftHand), posture.turn(Bone::LeftIndexProximal));
        assert!(first_finger.is_none() || finger > 0.7);
    }
}

#[test]
fn markers_are_found_by_name_and_every_kind_of_gap_is_bridged() {
    let points = smpl_points(&source("walk.bvh"));
    let markers = [
        ("RHip", 2),
        ("RKnee", 5),
        ("RAnkle", 8),
        ("RBigToe", 11),
        ("lhip", 1),
        ("LKnee", 4),
        ("LAnkle", 7),
        ("LBigToe", 10),
    ];
    let markers = [
        &markers[..],
        &[
            ("Neck", 12),
            ("Ball", 3),
            ("RShoulder", 17),
            ("RElbow", 19),
            ("RWrist", 21),
            ("LShoulder", 16),
            ("LElbow", 18),
            ("LWrist", 20),
        ],
    ]
    .concat();
    let names: String = markers.iter().map(|(name, _)| format!("{name}\t\t\t")).collect();
    let mut text =
        format!("PathFileType\t4\r\nDataRate\tUnits\r\n30\tmm\r\nFrame#\tTime\t{names}\r\n\t\tX1\tY1\tZ1\r\n\r\n");
    for (frame, pose) in points.iter().enumerate().filter(|(frame, _)| *frame != 40) {
        let cell = |&(name, joint): &(&str, usize)| match (frame, name) {
            (10, "LWrist") => "\t\t\t".to_owned(),
            (20, "RKnee") => "\t0\t0\t0".to_owned(),
            (30, "RElbow") => "\tNaN\tnan\tNaN".to_owned(),
            _ => pose[joint].iter().map(|value| format!("\t{:.1}", 1000.0 * value)).collect(),
        };
        text += &format!("{}\t0{}\r\n", frame + 500, markers.iter().map(cell).collect::<String>());
    }
    let trc = in_memory("markers.trc", text.clone());
    assert!(miss_m(&converted(&trc), &points) < 0.04);
    assert!(surefoot::inspect(&trc).unwrap().report.notes[0].to_string().contains("4 frames lack a point"));
    assert!(refusal(text.replace("RWrist", "Racket").into()).contains("the right wrist"));
    assert!(refusal(text.replacen("\r\n503\t0\t", "\r\n503\t0\tx", 1).into()).contains("line 10"));
}

#[test]
fn what_is_no_motion_or_claims_more_than_it_holds_is_refused_with_the_cause() {
    let cases = [
        (npy_with("|O", "False", &[], []), "allow_pickle"),
        (b"\x80\x04\x95pickled".to_vec(), "allow_pickle"),
        (npz(&[("results", npy_with("|O", "False", &[], []))]), "allow_pickle"),
        (npy(&[5, 21, 3], [1.0; 315]), "[5, 21, 3]; those that are read are"),
        (npy(&[0, 22, 3], []), "[0, 22, 3]"),
        (npy(&[1_000_000_000, 22, 3], [0.0; 66]), "claims 264000000000 bytes"),
        (npy(&[usize::MAX, usize::MAX, 3], []), "claims"),
        (npz(&[("poses", vec![0; 50_000_000])]), "would unpack to more"),
        (npz(&[("poses", npy(&[2, 70], [0.0; 140]))]), "66, 72, 156 or 165"),
        (npy(&[30, 22, 3], (0..1980).map(|value| (value as f32).powi(2).sin())), "make no human"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{message}");
    }
}
