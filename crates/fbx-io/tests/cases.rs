//! Small ASCII files, each for one case.
#![allow(clippy::unwrap_used)]

use anim_math::{Vec3, rotation};
use fbx_io::{Fbx, FbxError};

/// FBX counts time in these.
const TICKS_A_SECOND: f64 = 46_186_158_000.0;

/// One joint with these properties, whose X translation has keys at `times_s`, beside an empty take.
fn file(settings: &str, properties: &str, times_s: &[f64]) -> String {
    let list = |factor: f64| times_s.iter().map(|time| format!("{:.0}", time * factor)).collect::<Vec<_>>().join(",");
    let (count, ticks, values) = (times_s.len(), list(TICKS_A_SECOND), list(60.0));
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{
    P: "TimeMode", "enum", "", "", 6
    {settings}
}} }}
Objects: {{
    Model: 1, "Model::Zoë:Hips", "LimbNode" {{ Properties70: {{
        {properties}
    }} }}
    AnimationStack: 2, "AnimStack::Take 001", "" {{ }}
    AnimationStack: 3, "AnimStack::Armature|walk", "" {{ }}
    AnimationLayer: 4, "AnimLayer::Base", "" {{ }}
    AnimationCurveNode: 5, "AnimCurveNode::T", "" {{ }}
    AnimationCurve: 6, "AnimCurve::", "" {{
        KeyTime: *{count} {{ a: {ticks} }}
        KeyValueFloat: *{count} {{ a: {values} }}
        KeyAttrFlags: *1 {{ a: 4 }}
        KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
        KeyAttrRefCount: *1 {{ a: {count} }}
    }}
}}
Connections: {{
    C: "OO", 1, 0
    C: "OO", 4, 3
    C: "OO", 5, 4
    C: "OP", 5, 1, "Lcl Translation"
    C: "OP", 6, 5, "d|X"
}}
"#
    )
}

fn read(text: &str) -> Fbx {
    Fbx::read(text.as_bytes()).unwrap()
}

#[test]
fn a_pre_rotation_is_applied_as_xyz_whatever_the_rotation_order() {
    let properties = r#"P: "RotationActive", "bool", "", "", 1
        P: "RotationOrder", "enum", "", "", 5
        P: "PreRotation", "Vector3D", "Vector", "", 90,-90,90
        P: "Lcl Rotation", "Lcl Rotation", "", "A", 10,20,30"#;
    let [x, y, z] =
        [0, 1, 2].map(|axis| move |degrees: f32| rotation::about(Vec3::ith(axis, 1.0), degrees.to_radians()));
    let expected = z(90.0) * y(-90.0) * x(90.0) * x(10.0) * y(20.0) * z(30.0);
    let file = read(&file("", properties, &[0.0, 1.0]));
    let skeleton = file.scene().skeleton;
    assert!(rotation::angle_between(file.motion(0).unwrap().local_pose(&skeleton, 9)[0].rotation, expected) < 1e-5);
}

#[test]
fn sparse_keys_take_the_files_rate_and_dense_ones_their_own() {
    let dense: Vec<f64> = (0..=120).map(|frame| f64::from(frame) / 120.0).collect();
    for (times_s, hertz) in [(&[0.0, 0.5, 1.0][..], 30.0), (&dense, 120.0)] {
        let file = read(&file("", "", times_s));
        let motion = file.motion(0).unwrap();
        assert_eq!((file.animation_names(), motion.rate().hertz(), motion.duration_s()), (vec!["walk"], hertz, 1.0));
        assert_eq!(motion.tracks()[0].translations.last().unwrap().x, 60.0);
    }
}

#[test]
fn a_left_handed_file_is_mirrored() {
    let properties = r#"P: "Lcl Translation", "Lcl Translation", "", "A", 1,2,3"#;
    let at = |sign: i32| {
        let settings = [("CoordAxis", 0), ("UpAxis", 1), ("FrontAxis", 2), ("FrontAxisSign", sign)]
            .map(|(name, value)| format!("P: \"{name}\", \"int\", \"Integer\", \"\", {value}\n"))
            .concat();
        read(&file(&settings, properties, &[0.0])).scene().skeleton.rest_pose()[0].translation
    };
    assert_eq!([at(1), at(-1)], [Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, 2.0, -3.0)]);
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let clean = file("", "", &[0.0, 1.0]);
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for form in [clean.replace('\n', "\r").into_bytes(), format!("\u{feff}{clean}").into_bytes(), utf16] {
        let file = Fbx::read(&form).unwrap();
        assert!(Fbx::recognizes(&form) && file.scene().skeleton.name(0) == "Zoë:Hips");
        assert_eq!(file.motion(0), read(&clean).motion(0));
    }
}

#[test]
fn a_cut_file_and_an_endless_take_are_refused() {
    let whole = file("", "", &[0.0, 1.0]);
    for cut in [&whole.as_bytes()[..whole.len() / 2], b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x01"] {
        assert!(Fbx::read(cut).err().unwrap().to_string().contains("cut off"));
    }
    assert!(matches!(read(&file("", "", &[0.0, 1e7])).motion(0), Err(FbxError::Scene(_))));
}
