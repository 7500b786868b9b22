use crate::report::Report;
use crate::view::View;
use crate::{Character, ClipFormat, Error, FeetMethod, File, Format, Source, bake, samples};

/// The files of the demonstration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Demo {
    /// Each file, under a bare name, with what it is.
    pub files: Vec<(File, &'static str)>,
    /// The figures of the planted result.
    pub report: Report,
    /// That result beside its source, for a viewer.
    pub views: Vec<View>,
}

/// Puts the built-in walk of a tall character on the built-in stout one, with and without care for the feet.
pub fn demo() -> Result<Demo, Error> {
    let character = Character::open(&Source::new(samples::stout_mannequin()))?;
    let walk = Source::new(samples::walk());
    let (played, views) = character.retarget_with_views(&walk, Format::Glb)?;
    let planted = character.write(played.animations, Format::Glb)?;
    let sliding = character.retarget(&walk.with(|options| options.feet = FeetMethod::Off), Format::Glb)?;
    let sliding = character.write(sliding.animations, Format::Glb)?;
    let hero = samples::hero();
    let baked = |name: &str| bake(&hero.beside(name.as_ref())?, ClipFormat::Muscle).map(|clip| clip.bytes);
    let file = |name: &str, bytes| File { path: name.into(), bytes };
    let idle = [hero.beside("idle.bvh".as_ref())?];
    let slim = crate::retarget(&idle, &Source::new(samples::slim_mannequin()), Format::Glb)?;
    let [host, guest] = samples::handshake();
    let files = vec![
        (samples::walk(), "the motion, of a tall figure"),
        (samples::stout_mannequin(), "the character, with short legs and wide hips"),
        (file("slim.glb", slim.bytes), "a second character, tall and slim, with a stand of its own"),
        (host, "one of two who shake hands"),
        (guest, "the other"),
        (file("walk.muscle", baked("walk.bvh")?), "the motion as a muscle clip"),
        (file("idle.muscle", baked("idle.bvh")?), "a stand, to blend with it in a game"),
        (file("run.muscle", baked("run.bvh")?), "a run, for the same"),
        (file("jump.muscle", baked("jump.bvh")?), "a jump"),
        (file("roll.muscle", baked("roll.bvh")?), "a roll"),
        (file("attack.muscle", baked("attack.bvh")?), "an attack"),
        (file("aim.muscle", baked("aim.bvh")?), "a pose that aims"),
        (hero.file.clone(), "a state graph that plays those clips"),
        (file("hero.graph", bake(&hero, ClipFormat::Graph)?.bytes), "the same packed with them, for a game"),
        (samples::moves(), "a small set of moves, which steers any character"),
        (file("stout_sliding.glb", sliding.bytes), "the walk on the character, with nothing done for the feet"),
        (file("stout_planted.glb", planted.bytes), "the same with the feet planted"),
    ];
    Ok(Demo { files, report: planted.report, views })
}
