//! FBX results, as ufbx reads them back. `cargo xtask engines` has Autodesk's reader.

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::{BlendShape, Image, Joint, Material, Motion, Scene, Skeleton, Texture};
use surefoot::fbx_io::Fbx;
use surefoot::fbx_write::{self, Layout};
use surefoot::{Format, JobOptions, RootMotion, Source};
use surefoot_tests::*;

const BY_BLENDER: &[u8] = include_bytes!("../golden/stout_by_blender.fbx");

/// A chain whose joints have every property that changes a frame, in centimetres with +Z up.
fn by_hand(order: usize) -> String {
    let vector = |name: &str, [x, y, z]: [i32; 3]| format!("P: \"{name}\", \"Vector3D\", \"\", \"\",{x},{y},{z}\n");
    let number = |name: &str, value: usize| format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n");
    let own = [
        number("RotationActive", 1),
        number("RotationOrder", order),
        vector("PreRotation", [10, -70, 30]),
        vector("PostRotation", [90, 0, 20]),
        vector("RotationPivot", [1, 2, 3]),
        vector("RotationOffset", [0, -2, 1]),
        vector("ScalingPivot", [3, 0, 1]),
        vector("ScalingOffset", [1, 1, 0]),
        vector("Lcl Translation", [0, 40, 5]),
        vector("Lcl Rotation", [5, 15, 25]),
        vector("Lcl Scaling", [2, 2, 2]),
    ]
    .concat();
    let axes = [("UpAxis", 2), ("FrontAxis", 0), ("CoordAxis", 1)].map(|(name, axis)| number(name, axis)).concat();
    let model =
        |id| format!("Model: {id}, \"Model::rig:Bein ü{id}\", \"LimbNode\" {{\nProperties70: {{\n{own}}}\n}}\n");
    format!(
        "; FBX 7.4.0 project file\nGlobalSettings: {{\nProperties70: {{\n{axes}}}\n}}\nObjects: {{\n{}{}}}\n\
         Connections: {{\nC: \"OO\",1,0\nC: \"OO\",2,1\n}}",
        model(1),
        model(2)
    )
}

/// The first joint tumbles about a slanted axis, and pitches straight through a quarter turn.
fn tumble(skeleton: &Skeleton, hertz: u8) -> Motion {
    let rate = FrameRate::new(hertz.into()).unwrap();
    let turned = |frame: usize, pose: &mut [Transform]| {
        let angle = 7.0 * rate.time_s(frame) as f32;
        pose[0].rotation = rotation::about(Vec3::new(0.01, 1.0, 0.02).normalize(), angle);
        pose[0].translation = Vec3::x() * angle;
    };
    Motion::record("tumble", rate, usize::from(hertz) + 1, skeleton, turned).unwrap()
}

fn assert_same_poses(skeleton: &Skeleton, expected: &Motion, found: &Motion) {
    assert_eq!(expected.frame_count(), found.frame_count());
    for frame in 0..expected.frame_count() {
        for (a, b) in expected.local_pose(skeleton, frame).iter().zip(found.local_pose(skeleton, frame)) {
            let is_near = (a.translation - b.translation).norm() < 1e-3 * (1.0 + a.translation.norm());
            assert!(is_near && rotation::angle_between(a.rotation, b.rotation) < 1e-3, "{frame}: {a:?} {b:?}");
        }
    }
}

#[test]
fn a_result_keeps_its_characters_names_axes_unit_and_frames_in_every_order_of_rotation() {
    for order in 0..6 {
        let original = Fbx::read(by_hand(order).as_bytes()).unwrap();
        let skeleton = original.scene().skeleton;
        let motion = tumble(&skeleton, 30);
        let result = Fbx::read(
            &fbx_write::write(&Scene::new(skeleton.clone()), &[(&motion).into()], &original.layout()).unwrap(),
        )
        .unwrap();
        let mut expected = original.layout();
        expected.creator = result.layout().creator;
        expected.models.iter_mut().for_each(|(_, model)| model.inherit_type = Some(1));
        assert_eq!((result.layout(), result.scene().skeleton), (expected, skeleton.clone()));
        assert_eq!(result.scene().up, Some(Vec3::z()));
        assert_same_poses(&skeleton, &motion, &result.motion(0).unwrap());
    }
}

#[test]
fn a_joint_keeps_to_its_arc_between_keys_through_gimbal_lock() {
    let tip = Transform { translation: Vec3::z(), ..Transform::default() };
    let joints = vec![Joint::new("hips", None, Transform::default()), Joint::new("tip", Some(0), tip)];
    let skeleton = Skeleton::new(joints).unwrap();
    let bytes = fbx_write::write(&Scene::new(skeleton.clone()), &[(&tumble(&skeleton, 10)).into()], &Layout::default())
        .unwrap();
    assert!(
        key_counts(&bytes)
            .iter()
            .all(|count| count == &1 || (count - 1) % 10 == 0 && ((count - 1) / 10).is_power_of_two())
    );
    let result = Fbx::read(&bytes).unwrap();
    let fine = tumble(&skeleton, 250);
    assert_same_poses(&skeleton, &fine, &result.motion_at_rate(0, fine.rate()).unwrap());
    assert_eq!(result.motion(0).unwrap().frame_count(), 11);
}

#[test]
fn a_library_is_a_take_each_with_its_root_motion() {
    for character in [in_memory("stout.fbx", BY_BLENDER), source("stout.glb")] {
        let (motions, mut settings) = (["walk.bvh", "turn.bvh"].map(source), JobOptions::default());
        settings.root_motion = RootMotion::Root;
        let output = surefoot_tests::retarget_under(&motions, &character, Format::Fbx, &settings).unwrap();
        let (result, skeleton) = (Fbx::read(&output.bytes).unwrap(), output.skeleton.clone().unwrap());
        assert!(surefoot::is_own_result(&output.bytes));
        assert_eq!(result.animation_names(), ["walk", "turn"]);
        let read = result.scene().skeleton;
        assert_eq!(result.scene().meshes.len(), 2);
        let world = |skeleton: &Skeleton, motion: &Motion| skeleton.world_pose(&motion.local_pose(skeleton, 50));
        let (ours, theirs) = (world(&skeleton, &output.motions[1]), world(&read, &result.motion(1).unwrap()));
        for (joint, own) in skeleton.joints().iter().zip(ours) {
            let apart = theirs[read.find(&joint.name).unwrap()].translation - own.translation;
            assert!(apart.norm() * result.scene().metres_per_unit.unwrap() < 1e-4, "{}", joint.name);
        }
    }
    assert!(!surefoot::is_own_result(BY_BLENDER));
}

#[test]
fn a_gltf_is_converted_with_its_animation() {
    let animated = put_on(&source("stout.glb"), source("walk.bvh"), |_| {});
    let converted = surefoot::convert(&in_memory("walk.glb", animated.bytes), Format::Fbx);
    assert_eq!(Fbx::read(&converted.unwrap().bytes).unwrap().motion(0).unwrap().frame_count(), 67);
}

/// How many keys each curve of a binary file has.
fn key_counts(fbx: &[u8]) -> Vec<u32> {
    let starts = fbx.windows(13).filter(|bytes| bytes.starts_with(b"\x07KeyTimel"));
    starts.map(|bytes| u32::from_le_bytes(bytes[9..].try_into().unwrap())).collect()
}

#[test]
fn every_curve_of_a_plain_take_has_one_key_or_one_for_each_frame() {
    let output = surefoot::retarget(&[source("jump.bvh")], &source("stout.glb"), Format::Fbx).unwrap();
    let counts = std::collections::BTreeSet::from_iter(key_counts(&output.bytes));
    assert_eq!(counts, [1, output.report.clips[0].frames as u32].into());
}

/// One red pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB`\x82";

/// The stout mannequin with two UV sets, colours, a blend shape, and one textured material for both its meshes.
fn dressed() -> Scene {
    let (mut scene, mut cloth) = (scene(&reference("stout.glb").bytes), Material::new("cloth", [1.0; 4]));
    let image = std::sync::Arc::new(Image { name: "weave".into(), bytes: PNG.into() });
    cloth.textures = [Some(Texture { image: image.clone(), uv_set: 0 }), Some(Texture { image, uv_set: 1 }), None];
    let cloth = std::sync::Arc::new(cloth);
    for mesh in &mut scene.meshes {
        mesh.uv_sets =
            [0.5, 0.25].map(|scale| mesh.positions.iter().map(|at| [at.x * scale, at.y * scale]).collect()).into();
        mesh.colours = mesh.positions.iter().map(|at| [at.y / 2.0, 0.5, 0.25, 1.0]).collect();
        mesh.material = cloth.clone();
    }
    let offsets = vec![(scene.meshes[0].triangles[20][0], Vec3::z() * 0.1, Vec3::zeros())];
    scene.meshes[0].shapes.push(BlendShape { name: "belly".into(), weight: 0.0, offsets });
    scene
}

fn as_glb(scene: &Scene) -> gltf_io::Gltf {
    gltf_io::Gltf::from_scene(scene, Transform::default()).unwrap()
}

#[test]
fn a_character_goes_to_fbx_and_back_with_all_that_it_wears() {
    let (wanted, mut settings) = (dressed(), gltf_io::AppendSettings::default());
    let mut file = gltf_io::Gltf::read(&as_glb(&wanted).to_glb().unwrap(), &Default::default()).unwrap();
    settings.morphs = [("belly".into(), vec![0.0, 0.25, 1.0])].into();
    file.append(&Motion::new("breathe", FrameRate::THIRTY, 3, Vec::new()).unwrap(), &settings).unwrap();
    let fbx = surefoot::convert(&in_memory("dressed.glb", file.to_glb().unwrap()), Format::Fbx).unwrap();
    let back = surefoot::convert(&in_memory("dressed.fbx", fbx.bytes.clone()), Format::Glb).unwrap();
    assert!(codes(&fbx).is_empty() && codes(&back).is_empty());

    let found = scene(&back.bytes);
    assert!(std::sync::Arc::ptr_eq(&found.meshes[0].material, &found.meshes[1].material));
    for (found, wanted) in found.meshes.iter().zip(&wanted.meshes) {
        assert_eq!((&found.material.name, found.triangles.len()), (&wanted.material.name, wanted.triangles.len()));
        let textures = |mesh: &anim_scene::Mesh| {
            mesh.material.textures.clone().map(|own| own.map(|own| (own.uv_set, own.image.bytes.clone())))
        };
        assert_eq!(textures(found), textures(wanted));
        for (vertex, at) in found.positions.iter().enumerate() {
            let (uv, red) = (found.uv_sets[1][vertex], found.colours[vertex][0]);
            assert!((uv[0] - at.x / 4.0).abs() + (uv[1] - at.y / 4.0).abs() + (red - at.y / 2.0).abs() < 1e-4);
        }
    }
    let (vertex, offset, _) = found.meshes[0].shapes[0].offsets[0];
    let (wanted_vertex, wanted_offset, _) = wanted.meshes[0].shapes[0].offsets[0];
    let apart = found.meshes[0].positions[vertex as usize] - wanted.meshes[0].positions[wanted_vertex as usize];
    assert!(apart.norm() + (offset - wanted_offset).norm() < 1e-5);
    let keyed = gltf_io::Gltf::read(&back.bytes, &Default::default()).unwrap().morphs(0, &[1.0 / 30.0]).unwrap();
    assert!((keyed["belly"][0] - 0.25).abs() < 1e-4);
}

#[test]
fn an_fbx_keeps_every_record_and_its_other_takes_and_without_its_mesh_only_its_bind_pose() {
    let onto = |character: &[u8], motion: &str, no_mesh| {
        let motion = source(motion).with(|options| options.no_mesh = no_mesh);
        surefoot::retarget(&[motion], &in_memory("stout.fbx", character), Format::Fbx).unwrap()
    };
    let twice = onto(&onto(BY_BLENDER, "walk.bvh", false).bytes, "run.bvh", false);
    let again = onto(&twice.bytes, "walk.bvh", false);
    assert_eq!(codes(&again), ["clip-replaced"]);
    assert!(again.bytes.len().abs_diff(twice.bytes.len()) < 2000);
    let [before, after] = [BY_BLENDER, &again.bytes].map(|bytes| Fbx::read(bytes).unwrap());
    assert_eq!(after.animation_names(), ["run", "walk"]);
    assert_eq!((before.scene().meshes, before.layout().models), (after.scene().meshes, after.layout().models));

    let bare = onto(BY_BLENDER, "walk.bvh", true).bytes;
    let has = |bytes: &[u8], text: &[u8]| bytes.windows(text.len()).any(|own| own == text);
    assert!(Fbx::read(&bare).unwrap().scene().meshes.is_empty() && has(&bare, b"BindPose"));
    assert!(
        has(&again.bytes, b"PropertyTemplate") && Fbx::read(&bare).unwrap().layout().creator.starts_with("Blender")
    );
}

/// An ASCII file of a triangle on a chain. Its texture is outside it, and `more` are properties of its mesh and its last bone.
fn with_texture(path: &str, [of_mesh, of_bone]: [&str; 2]) -> String {
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
 FBXVersion: 7400
}}
Definitions: {{ }}
Objects: {{
 Model: 1, "Model::top", "LimbNode" {{ Properties70: {{ P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2 }} }}
 Model: 2, "Model::say &quot;hi&quot;", "LimbNode" {{ Properties70: {{ P: "Lcl Translation", "Lcl Translation", "", "A",0,1,0 {of_bone} }} }}
 Model: 3, "Model::flag", "Mesh" {{ Properties70: {{ {of_mesh} }} }}
 Geometry: 4, "Geometry::", "Mesh" {{
  Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
  PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
  LayerElementUV: 0 {{
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: *6 {{ a: 0,0,1,0,0,1 }}
  }}
 }}
 Material: 5, "Material::cloth", "" {{ ShadingModel: "phong" }}
 Texture: 6, "Texture::weave", "" {{ RelativeFilename: "{path}" }}
 Video: 7, "Video::weave", "Clip" {{ RelativeFilename: "{path}" }}
 Unheard: 8, "Unheard::of", "" {{ Secret: "kept as it is" }}
}}
Connections: {{
 C: "OO",1,0
 C: "OO",2,1
 C: "OO",3,2
 C: "OO",4,3
 C: "OO",5,3
 C: "OP",6,5, "DiffuseColor"
 C: "OO",7,6
}}"#
    )
}

#[test]
fn a_texture_is_found_only_inside_the_folder_and_a_damaged_one_gets_a_note() {
    let top = tempfile::tempdir().unwrap();
    let tga = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x18\0\0\0\xff";
    let files = [("own/textures/a.png", PNG), ("own/flag.fbm/b.tga", tga), ("c.png", PNG), ("own/d.png", &PNG[..40])];
    for (path, bytes) in files {
        surefoot::write_whole(&top.path().join(path), bytes, &Default::default()).unwrap();
    }
    for (path, is_found) in [(r"D:\art\a.png", true), ("b.tga", true), (r"..\c.png", false), ("d.png", false)] {
        let file = surefoot::File { path: top.path().join("own/flag.fbx"), bytes: with_texture(path, [""; 2]).into() };
        let glb = surefoot::convert(&Source::new(file.clone()), Format::Glb).unwrap();
        assert_eq!(scene(&glb.bytes).meshes[0].material.textures[0].is_some(), is_found, "{path}");
        assert_eq!(codes(&glb) == ["texture-unread"], !is_found, "{path}");
        // An FBX result has it inside, wherever that is put.
        let fbx = surefoot::convert(&Source::new(file), Format::Fbx).unwrap().bytes;
        assert_eq!(Fbx::read(&fbx).unwrap().scene().meshes[0].material.textures[0].is_some(), is_found, "{path}");
        assert!(fbx.starts_with(b"Kaydara") && fbx.windows(13).any(|text| text == b"kept as it is"));
    }
}

#[test]
fn a_hidden_mesh_is_kept_and_does_not_show() {
    let fbx = with_texture("", [r#"P: "Show", "bool", "", "",0"#, ""]);
    let glb = surefoot::convert(&in_memory("flag.fbx", fbx), Format::Glb).unwrap().bytes;
    let read = scene(&glb);
    assert_eq!(read.hidden_roots, [read.meshes[0].holder.unwrap()]);
    let back = Fbx::read(&surefoot::convert(&in_memory("flag.glb", glb), Format::Fbx).unwrap().bytes).unwrap().scene();
    assert_eq!((back.meshes.len(), back.hidden_meshes.len()), (0, 1));
}

#[test]
fn a_take_fits_a_joint_however_that_inherits_its_parents_scale() {
    for kind in 0..3 {
        let bytes = with_texture("", ["", &format!(r#"P: "InheritType", "enum", "", "",{kind}"#)]).into_bytes();
        let file = Fbx::read(&bytes).unwrap();
        let (skeleton, original) = (
            file.scene().skeleton,
            fbx_write::Original { bytes: bytes.into(), layout: file.layout(), images: Vec::new() },
        );
        let motion = tumble(&skeleton, 30);
        let result = Fbx::read(&original.with_takes(&skeleton, &[(&motion).into()], |_| true).unwrap()).unwrap();
        assert_eq!(result.scene().skeleton, skeleton);
        let ends = [motion, result.motion(0).unwrap()]
            .map(|motion| skeleton.world_pose(&motion.local_pose(&skeleton, 9)).pop().unwrap());
        assert!((ends[0].point(Vec3::x()) - ends[1].point(Vec3::x())).norm() < 1e-4, "{kind}: {ends:?}");
    }
}

#[test]
fn a_damaged_mesh_gets_a_note_and_the_motion_is_still_written() {
    let mut damaged = BY_BLENDER.to_vec();
    let vertices = damaged.windows(10).position(|bytes| bytes == b"\x08Verticesd").unwrap();
    damaged[vertices + 40..][..40].fill(0xff);
    for format in [Format::Glb, Format::Fbx] {
        let output =
            surefoot::retarget(&[source("walk.bvh")], &in_memory("stout.fbx", damaged.clone()), format).unwrap();
        assert!(codes(&output).contains(&"mesh-unread") && output.motions.len() == 1, "{:?}", codes(&output));
    }
}
