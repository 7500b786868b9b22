//! The C library as an engine gets it: a CMake package, used from outside the checkout.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use animator::{Animator, BlendSpace, Clip, ClipMix, ClipPlayer, Crowd, LookAt, Mask, Mat4, MixTrack, Surface, Vec3};
use anyhow::{Context, Result, ensure};
use surefoot::locomotion::{Moves, Steering};

/// Both sides run the same code on the same numbers, and C prints enough digits to tell.
const TOLERANCE: f32 = 1e-6;
/// What docs/guides/c.md says is enough for every call.
const STACK_KB: u32 = 256;
const TICK_S: f64 = 1.0 / 60.0;

fn own(path: &str) -> PathBuf {
    crate::workspace().join("crates/surefoot-c").join(path)
}

/// Writes the header as the crate's code gives it, or with `check` only makes sure that it is so.
pub(crate) fn write_header(check: bool) -> Result<()> {
    let config = cbindgen::Config::from_file(own("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(own("src/lib.rs")).generate()?.write(&mut text);
    let path = own("include/surefoot.h");
    if !check {
        fs::write(&path, &text)?;
    }
    let is_current = fs::read_to_string(path)?.replace('\r', "") == String::from_utf8(text)?;
    ensure!(is_current, "surefoot.h is stale; run `cargo xtask header`");
    Ok(())
}

pub(crate) fn run(is_built: bool) -> Result<()> {
    if !is_built {
        crate::run(crate::cargo().args(["build", "--release", "--package", "surefoot-c"]))?;
    }
    let package = package()?;
    println!("the CMake package is in {}", package.display());
    if cfg!(windows) {
        println!("its examples are not run, since they are built with the sanitizers of GCC and Clang");
        return Ok(());
    }
    let outside = tempfile::Builder::new().prefix("surefoot-").tempdir()?;
    let outside = outside.path();
    let page = fs::read_to_string(crate::workspace().join("docs/guides/c.md"))?;
    fs::write(outside.join("steer.c"), crate::blocks(&page, "c").collect::<String>())?;
    fs::write(outside.join("CMakeLists.txt"), crate::blocks(&page, "cmake").collect::<String>() + CPP_TARGET)?;
    fs::copy(own("examples/engine.cpp"), outside.join("engine.cpp"))?;
    surefoot::demo()?.files.iter().try_for_each(|(file, _)| fs::write(outside.join(&file.path), &file.bytes))?;

    let flags = "-fsanitize=address,undefined -fno-sanitize-recover=all -Wall -Wextra -Wpedantic -Wconversion -Werror \
                 -Wno-missing-field-initializers";
    let mut configure = Command::new("cmake");
    configure.args(["-S.", "-Bbuild", &format!("-DCMAKE_C_FLAGS={flags}"), &format!("-DCMAKE_CXX_FLAGS={flags}")]);
    crate::output(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", package.display())).current_dir(outside))?;
    crate::output(Command::new("cmake").args(["--build", "build"]).current_dir(outside))?;

    for (program, expected) in [("steer", steered(outside)?), ("engine", layered(outside)?)] {
        let on_a_small_stack = format!("ulimit -s {STACK_KB} && exec build/{program}");
        let printed = crate::output(Command::new("sh").args(["-c", &on_a_small_stack]).current_dir(outside))?;
        let numbers = printed.lines().filter(|line| line.starts_with("  ")).flat_map(str::split_whitespace);
        let found = numbers.map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        let expected = Vec::from_iter(expected.iter().flat_map(|matrix| [12, 13, 14].map(|index| matrix[index])));
        let is_same =
            found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= TOLERANCE);
        ensure!(is_same, "the pose of {program} is not Rust's:\n{found:?}\n{expected:?}");
        println!("{program} ran with the sanitizers, and its {} joints are where Rust has them", found.len() / 3);
    }
    Ok(())
}

/// The page's program takes the static library, so this one takes the shared.
const CPP_TARGET: &str = "
enable_language(CXX)
add_executable(engine engine.cpp)
target_compile_features(engine PRIVATE cxx_std_17)
target_link_libraries(engine Surefoot::shared)
";

fn package() -> Result<PathBuf> {
    let (package, program) = (crate::workspace().join("target/c"), std::env::current_exe()?);
    let shared = format!("{DLL_PREFIX}surefoot_c{DLL_SUFFIX}");
    let names = if cfg!(target_env = "msvc") {
        vec!["surefoot_c.lib", "surefoot_c.dll.lib", &shared]
    } else {
        vec!["libsurefoot_c.a", &shared]
    };
    let built = names.into_iter().map(|name| (program.with_file_name(name), "lib"));
    let kept = [(own("include/surefoot.h"), "include"), (own("cmake/SurefootConfig.cmake"), "lib/cmake/Surefoot")];
    for (file, folder) in built.chain(kept) {
        fs::create_dir_all(package.join(folder))?;
        fs::copy(&file, package.join(folder).join(file.file_name().unwrap_or_default()))
            .with_context(|| format!("can't copy {}", file.display()))?;
    }
    Ok(std::path::absolute(package)?)
}

fn stairs(point: Vec3) -> Option<Surface> {
    Some(Surface::level(if point.z > 1.0 { 0.1 * (point.z / 0.4).floor() } else { 0.0 }))
}

fn scene(demo: &Path) -> Result<anim_scene::Scene> {
    Ok(gltf_io::Gltf::read(&fs::read(demo.join("stout.glb"))?, &Default::default())?.scene())
}

fn matrices(animator: &Animator) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::zeros(); animator.rig().skeleton().joints().len()];
    animator.write_model_matrices(&mut matrices);
    matrices
}

/// What the program of docs/guides/c.md does.
fn steered(demo: &Path) -> Result<Vec<Mat4>> {
    let mut animator = Animator::new(rig_detect::detect(&scene(demo)?, &Default::default())?.rig);
    let mut steering = Steering::new(&Moves::from_bytes(&fs::read(demo.join("mannequin.moves"))?)?);
    steering.velocity = Vec3::z() * 0.8;
    animator.add_skill(animator.base_layer(), "move", steering, Default::default());
    animator.play("move")?;
    (0..300).for_each(|_| animator.update(TICK_S, &stairs));
    Ok(matrices(&animator))
}

/// What engine.cpp does: a blend under a masked clip and a gaze, and then a crowd's member.
fn layered(demo: &Path) -> Result<Vec<Mat4>> {
    let plain = |joint: &anim_scene::Joint| anim_scene::Joint::new(&joint.name, joint.parent, joint.rest);
    let mut bare =
        anim_scene::Scene::new(anim_scene::Skeleton::new(scene(demo)?.skeleton.joints().iter().map(plain).collect())?);
    bare.metres_per_unit = Some(1.0);
    bare.up = Some(Vec3::y());
    bare.rest_is_modelled = true;
    let mut animator = Animator::new(rig_detect::detect(&bare, &Default::default())?.rig);
    let clip = |name: &str| anyhow::Ok(Clip::from_bytes(&fs::read(demo.join(name))?)?);
    let (idle, walk, run) = (clip("idle.muscle")?, clip("walk.muscle")?, clip("run.muscle")?);

    let mut gaits = BlendSpace::by_speed(&[&idle, &walk, &run], animator.rig())?;
    gaits.set(1.0);
    let (upper, mut arms) = (animator.add_layer(), animator::SkillSettings::default());
    arms.mask = Some(animator.dofs().mask(Mask::LEFT_ARM | Mask::RIGHT_ARM));
    animator.add_skill(animator.base_layer(), "gaits", gaits, Default::default());
    animator.add_skill(upper, "arms", ClipPlayer::looping(&run), arms);
    animator.add_skill(upper, "gaze", LookAt::new(Vec3::new(5.0, 2.0, 9.0)), Default::default());
    ["gaits", "arms", "gaze"].iter().try_for_each(|name| animator.play(name))?;

    let mut crowd = Crowd::new(animator.rig().clone());
    let mut mix = ClipMix::in_step([MixTrack::looping(&walk), MixTrack::looping(&run).weighted(0.0)]);
    mix.seek(0.25);
    mix.fade_to(1, 0.5);
    crowd.join(mix, Vec3::x(), 0.5);
    for _ in 0..120 {
        animator.update(TICK_S, &Surface::level(0.0));
        crowd.update(TICK_S, &Surface::level(0.0));
    }
    Ok([&matrices(&animator), crowd.matrices()].concat())
}
