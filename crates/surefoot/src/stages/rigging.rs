//! Finding the rig of an input.

use anim_math::Transform;
use anim_scene::NoteCode;
use anim_scene::{Joint, Motion, Scene, SceneError, Skeleton, Track};
use rig_detect::{DetectError, Detected, Overrides};

use crate::document::{Document, FileFacts};
use crate::error::Blame;
use crate::report::Report;
use crate::{Error, Source};

/// The rig of `scene` as a character, checked against `motion` and corrected by what the user says.
pub(crate) fn find_rig(
    source: &Source,
    scene: &Scene,
    motion: Option<&Motion>,
    report: &mut Report,
) -> Result<Detected, Error> {
    noted(source, rig_detect::detect_with(scene, motion, &overrides(source)?), report)
}

/// The rig of the character that performs `motion`. An animation-only file of `character` has no rest pose of its own,
/// and takes that one's.
pub(crate) fn find_performer(
    source: &Source,
    scene: &Scene,
    motion: &Motion,
    facts: &FileFacts,
    character: Option<&Detected>,
    report: &mut Report,
) -> Result<Detected, Error> {
    let mut overrides = overrides(source)?;
    overrides.up = overrides.up.or(facts.up);
    let is_bare = scene.meshes.is_empty() && scene.bone_hints.is_empty() && !scene.rest_is_modelled;
    let twin = character
        .filter(|character| character.is_modelled && is_bare && source.rig.is_none())
        .and_then(|character| Overrides::of_twin(&character.rig, &scene.skeleton));
    if let Some(twin) = twin {
        overrides.bones = twin.bones;
        overrides.stance = twin.stance;
        let text = "its skeleton is the character's own, so it takes that one's T-pose";
        report.about(source.path()).add(NoteCode::StanceBorrowed, text);
    }
    let mut found = noted(source, rig_detect::detect_performer(scene, motion, facts.kind, &overrides), report)?;
    if let Some(shared) = facts.shared_rig.as_deref().filter(|shared| shared.bones() == found.rig.bones()) {
        found.rig.clone_from(shared);
    }
    Ok(found)
}

fn overrides(source: &Source) -> Result<Overrides, Error> {
    let mut overrides = match &source.rig {
        Some(file) => rig_detect::rig_file::read(&file.bytes).blame(&file.path)?,
        None => Overrides::default(),
    };
    if source.options.source_up.is_some() && source.options.source_up != overrides.up {
        overrides.up = source.options.source_up;
        overrides.facing = None;
    }
    overrides.figure.clone_from(&source.options.source_figure);
    Ok(overrides)
}

fn noted(source: &Source, detected: Result<Detected, DetectError>, report: &mut Report) -> Result<Detected, Error> {
    let detected = detected.map_err(|error| match (&error, &source.rig) {
        (DetectError::NotHumanoid { .. } | DetectError::NoSuchFigure { .. }, _) | (_, None) => {
            Error::new(source.path(), error)
        }
        (_, Some(file)) => Error::new(&file.path, error),
    })?;
    detected.notes.iter().for_each(|note| report.about(source.path()).pass_on(note));
    Ok(detected)
}

/// A file as a character, or as a skeleton whose rig is asked for.
pub(crate) fn open_character(source: &Source, report: &mut Report) -> Result<(Document, Detected), Error> {
    let mut document = source.open_skeletal("a muscle clip", report)?;
    let motion = own_motion(source, &mut document, report)?;
    let detected = find_rig(source, &document.scene, motion.as_ref(), report)?;
    Ok((document, detected))
}

/// [`open_character`] for root motion. Where the hips are the skeleton's root, a joint is added above them.
pub(crate) fn open_character_with_root(source: &Source, report: &mut Report) -> Result<(Document, Detected), Error> {
    let (document, detected) = open_character(source, report)?;
    let skeleton = &document.scene.skeleton;
    let hips = detected.rig.top_joint();
    // Unreal drops this node from a file that Blender wrote, and any root motion with it.
    let is_by_blender = document.fbx.as_ref().is_some_and(|own| own.file.layout.creator.starts_with("Blender"));
    let is_dropped = |top: usize| {
        is_by_blender && skeleton.parent(top).is_none() && skeleton.name(top).eq_ignore_ascii_case("armature")
    };
    if skeleton.parent(hips).is_some_and(|parent| !is_dropped(parent)) {
        return Ok((document, detected));
    }
    let name =
        ["root", "root_motion"].into_iter().find(|name| skeleton.find(name).is_none()).unwrap_or("surefoot_root");
    let text = format!("its hips have no joint above them, so {name:?} is added for the root motion");
    report.about(source.path()).add(NoteCode::RootAdded, text);
    let mut rooted = match document.gltf().and_then(|file| file.with_node_above(hips, name)) {
        Some(file) => Document::new(file.scene(), file, source.file.stem()),
        None => {
            let motion = own_motion(source, &mut source.open_skeletal("a muscle clip", report)?, report)?;
            Document::of_scene(with_joint_above(document.scene, motion, hips, name).blame(source.path())?)
        }
    };
    rooted.fbx = document.fbx;
    let motion = (!rooted.animation_names().is_empty()).then(|| rooted.take_motion(0).ok()).flatten();
    let detected = find_rig(source, &rooted.scene, motion.as_ref(), report)?;
    Ok((rooted, detected))
}

/// The motion by which a character's rig is checked. It can take a new one even if that can't be read.
fn own_motion(source: &Source, document: &mut Document, report: &mut Report) -> Result<Option<Motion>, Error> {
    if document.animation_names().is_empty() {
        return Ok(None);
    }
    let motion = document.take_motion(source.chosen_animations(document)?[0]);
    Ok(motion.map_err(|cause| report.about(source.path()).add(NoteCode::AnimationUnread, cause)).ok())
}

/// The new joint takes the index of `hips`, so that one's and every later one's grows by one.
fn with_joint_above(mut scene: Scene, motion: Option<Motion>, hips: usize, name: &str) -> Result<Scene, SceneError> {
    let moved = |joint: usize| joint + usize::from(joint >= hips);
    let mut joints = scene.skeleton.joints().to_vec();
    joints.iter_mut().for_each(|joint| joint.parent = joint.parent.map(moved));
    let above = joints[hips].parent.replace(hips);
    joints.insert(hips, Joint::new(name, above, Transform::default()));
    scene.skeleton = Skeleton::new(joints)?;
    scene.bone_hints.iter_mut().for_each(|(_, joint)| *joint = moved(*joint));
    for mesh in scene.meshes.iter_mut().chain(&mut scene.hidden_meshes) {
        mesh.holder = mesh.holder.map(moved);
        let influences = mesh.influences.as_flattened_mut().iter_mut().filter(|influence| influence.weight > 0.0);
        influences.for_each(|influence| influence.joint = moved(influence.joint.into()) as u16);
    }
    if let Some(motion) = motion.filter(|motion| !motion.tracks().is_empty()) {
        let mut tracks = motion.tracks().to_vec();
        tracks.insert(hips, Track::default());
        scene.motions = vec![Motion::new(&motion.name, motion.rate(), motion.frame_count(), tracks)?];
    }
    Ok(scene)
}
