//! What can be typed. A wrong call exits with status 2.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use surefoot::{Format, FrameRate, Vec3};

/// Puts any humanoid motion on any humanoid character, with the feet planted.
#[derive(Parser)]
#[command(name = "surefoot", version, after_help = "Start with `surefoot demo`.")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Put the built-in walk on the built-in mannequin, and write the files
    Demo {
        /// The folder to write to
        #[arg(short, long, value_name = "DIR", default_value = "surefoot-demo")]
        output: PathBuf,
    },
    /// Put motions on a character
    Retarget(Retarget),
    /// Turn a motion into a muscle clip, which plays on any character
    Bake(Bake),
    /// Mend the feet of a motion on its own skeleton
    Clean(Clean),
    /// Write when toes and heels are planted, as CSV that you can correct and pass back
    Contacts(Contacts),
    /// Show which joint is which bone, and how the T-stance was reached
    Rig(Rig),
    /// Play a take, which is tracks of triggered clips, through the run time
    Perform(Perform),
    /// Say what a file holds
    Inspect {
        file: PathBuf,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(Args)]
pub(crate) struct Common {
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Follow a glTF's links to files outside its own folder
    #[arg(long)]
    pub allow_outside_files: bool,
}

/// What can be said of a motion.
#[derive(Args)]
#[command(next_help_heading = "The motion")]
pub(crate) struct About {
    /// Take only this animation of the file
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// A rig file that corrects the motion's rig; `surefoot rig` writes one
    #[arg(long, value_name = "RIG.toml")]
    pub source_rig: Option<PathBuf>,
    /// Contacts to use in place of those found; `surefoot contacts` writes them
    #[arg(long, value_name = "LABELS.csv")]
    pub contacts: Option<PathBuf>,
}

/// The character, and where it goes.
#[derive(Args)]
pub(crate) struct Onto {
    /// Any file with a humanoid skeleton
    #[arg(long, value_name = "CHARACTER")]
    pub to: PathBuf,
    /// The result: .glb, .gltf, .vrm or .bvh
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    /// A rig file that corrects the character's rig
    #[arg(long, value_name = "RIG.toml")]
    pub target_rig: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Retarget {
    /// BVH, glTF, VRMA, .muscle or Unity .anim files
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    #[command(flatten)]
    pub onto: Onto,
    /// What is done for the feet
    #[arg(long, default_value = "clean")]
    pub feet: Feet,
    /// What is done for the hands
    #[arg(long, default_value = "off")]
    pub hands: Hands,
    /// How the body is put in the world
    #[arg(long, default_value = "pelvis")]
    pub placement: Placement,
    /// How far a limb at full reach may lengthen, in percent; a BVH result gets none
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = |text: &str| number_within(text, 0.0, 100.0))]
    pub stretch: f32,
    /// Keep the translation of spine, neck, shoulder and hip joints
    #[arg(long)]
    pub translation: bool,
    /// Exchange left and right
    #[arg(long)]
    pub mirror: bool,
    /// Look at this point, in metres with +Y up and +Z ahead
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look_at: Option<Vec3>,
    /// The result's frame rate, if not the source's
    #[arg(long, value_parser = frame_rate)]
    pub fps: Option<FrameRate>,
    /// Where the root motion goes
    #[arg(long, default_value = "hips")]
    pub root_motion: RootMotion,
    /// What counts as root motion; the rest is baked into the pose
    #[arg(long, value_name = "PARTS", value_delimiter = ',', default_value = "travel,heading")]
    pub root_parts: Vec<RootPart>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct Bake {
    pub motion: PathBuf,
    /// The clip: .muscle, or .anim for Unity
    #[arg(short, long, value_name = "CLIP.muscle", value_parser = |text: &str| ending_in(text, &["muscle", "anim"]))]
    pub output: PathBuf,
    /// How far compression may move any joint, at human size; 0 keeps every value exactly
    #[arg(long, value_name = "MM", default_value = "1", value_parser = |text: &str| number_within(text, 0.0, 1000.0))]
    pub tolerance_mm: f32,
    /// Leave out the hand and foot goals
    #[arg(long)]
    pub no_goals: bool,
    /// Keep the translation of spine, neck, shoulder and hip joints
    #[arg(long)]
    pub translation: bool,
    /// Exchange left and right
    #[arg(long)]
    pub mirror: bool,
    /// Mark the clip as one whose last frame repeats its first
    #[arg(long)]
    pub looping: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct Clean {
    pub motion: PathBuf,
    /// The result: .bvh, .glb or .gltf
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    /// How the feet are mended
    #[arg(long, default_value = "direct")]
    pub method: CleanMethod,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct Contacts {
    pub motion: PathBuf,
    /// The label file
    #[arg(short, long, value_name = "LABELS.csv")]
    pub output: PathBuf,
    /// Also draw toe speed and height with the contacts shaded, by default beside the labels
    #[arg(long, value_name = "PLOT.svg", value_parser = |text: &str| ending_in(text, &["svg"]))]
    pub plot: Option<Option<PathBuf>>,
    /// How contacts are found
    #[arg(long, default_value = "adaptive")]
    pub method: ContactMethod,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct Perform {
    #[arg(value_name = "TAKE.toml")]
    pub take: PathBuf,
    #[command(flatten)]
    pub onto: Onto,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct Rig {
    pub file: PathBuf,
    /// Write a rig file, which --source-rig and --target-rig take back
    #[arg(short, long, value_name = "RIG.toml")]
    pub output: Option<PathBuf>,
    /// Start from this rig file, to check what it gives
    #[arg(long, value_name = "RIG.toml", visible_alias = "target-rig")]
    pub source_rig: Option<PathBuf>,
    /// Find the T-stance with this animation of the file, and not its first
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Feet {
    /// Plant them by a solve over the whole clip
    Clean,
    /// Plant them with the run-time lock
    Lock,
    /// Bring them to the source's places, scaled
    Goals,
    /// Nothing, not even standing on the floor
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Hands {
    /// Keep the arms' angles
    Off,
    /// Bring them to the source's places, scaled
    Goals,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Placement {
    /// By the hips, scaled by leg length
    Pelvis,
    /// As Unity does; it overshoots on short legs
    #[value(alias = "center-of-mass")]
    CentreOfMass,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum RootMotion {
    /// It stays on the hips
    Hips,
    /// It goes on the joint above the hips
    Root,
    /// It is taken out
    InPlace,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum RootPart {
    Height,
    Travel,
    Heading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CleanMethod {
    /// One least-squares solve
    Direct,
    /// The published 25,000 sweeps
    Pbd,
    /// The run-time lock
    Lock,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ContactMethod {
    /// Finds the floor, and copes with sliding and in-place clips
    Adaptive,
    /// Under 0.3 m/s and under 0.1 m
    Published,
}

/// A path whose ending names a format.
#[derive(Clone)]
pub(crate) struct Destination {
    pub path: PathBuf,
    pub format: Format,
}

fn destination(text: &str) -> Result<Destination, &'static str> {
    let format =
        Format::of(text.as_ref()).ok_or("its ending picks the format, and must be .glb, .gltf, .vrm or .bvh")?;
    Ok(Destination { path: text.into(), format })
}

fn ending_in(text: &str, endings: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let fits = path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
    if fits { Ok(path) } else { Err(format!("it must end in .{}", endings.join(" or ."))) }
}

fn number_within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number| (least..=most).contains(number))
        .ok_or(format!("it must be a number from {least} to {most}"))
}

fn frame_rate(text: &str) -> Result<FrameRate, &'static str> {
    text.parse()
        .ok()
        .filter(|hertz| (1.0..=2000.0).contains(hertz))
        .and_then(FrameRate::new)
        .ok_or("it must be from 1 to 2000")
}

fn point(text: &str) -> Result<Vec3, String> {
    let numbers: Vec<f32> =
        text.split(',').map(|part| number_within(part.trim(), -1e6, 1e6)).collect::<Result<_, _>>()?;
    <[f32; 3]>::try_from(numbers).map(Vec3::from).map_err(|_| "it must be three numbers, as in 0,1.6,3".into())
}
