//! What can be typed. A wrong call exits with status 2.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand};
use surefoot::{BakeSettings, FrameRate, RetargetSettings, Vec3};

use crate::choices::{
    Body, CleanMethod, ClipFormat, ContactMethod, Feet, Hands, Placement, RootMotion, RootPart, SourceKind, When,
};
use crate::values::{self, Destination, Place, destination, ending_in, frame_rate, number_within, point, seconds};

/// Ends the program for a wrong call that shows only in how the arguments go together.
pub(crate) fn refuse(message: &str) -> ! {
    Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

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
    /// Turn motions into muscle clips, which play on any character
    Bake(Bake),
    /// Make a set of moves from captures, which steers any character by a wanted velocity
    Moves(Moves),
    /// Mend the feet of a motion on its own skeleton
    Clean(Clean),
    /// Write when toes and heels are planted, as CSV that you can correct and pass back
    Contacts(Contacts),
    /// Show which joint is which bone, and how the T-stance was reached
    Rig(Rig),
    /// Play a take, which is tracks of triggered clips, through the run time
    Perform(Perform),
    /// Write the same skeleton and poses in another format
    Convert(Convert),
    /// Show motions in the browser, with their feet and what muscle space would lose
    View(View),
    /// Print the script that makes a shell complete this command
    Completions { shell: clap_complete::Shell },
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
    /// Exit with status 1 if there is any note; results are still written
    #[arg(long)]
    pub strict: bool,
    /// Codes of notes that --strict lets pass, such as calibration-frame
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "strict")]
    pub allow: Vec<String>,
}

/// What overrules the reading of a file.
#[derive(Args)]
pub(crate) struct Reading {
    /// Take the figure that has this joint, in a file of several
    #[arg(long, value_name = "JOINT")]
    pub source_figure: Option<String>,
    /// The file's up axis, such as +Z or -Y, if not the one that is found
    #[arg(long, value_name = "AXIS", value_parser = values::axis, allow_hyphen_values = true)]
    pub source_up: Option<surefoot::Direction>,
    /// The rate at which the file's frames were taken, if not the one that it states
    #[arg(long, value_name = "RATE", value_parser = frame_rate)]
    pub source_fps: Option<FrameRate>,
}

impl Reading {
    pub(crate) fn apply(&self, source: &mut surefoot::Source) {
        (source.figure, source.up, source.rate) = (self.source_figure.clone(), self.source_up, self.source_fps);
    }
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
    /// Make no floor level, and keep every contact at its own height
    #[arg(long)]
    pub keep_heights: bool,
    /// How the motion was made, which says what `auto` may repair [default: found, once for each file]
    #[arg(long, value_name = "KIND")]
    pub source_kind: Option<SourceKind>,
    /// Filter noise, and bridge spikes, lost frames and swapped sides
    #[arg(long, default_value = "auto", value_name = "WHEN")]
    pub steady: When,
    /// Take out a camera's tilt and a suit's drift in height
    #[arg(long, default_value = "auto", value_name = "WHEN")]
    pub level: When,
    /// Recover travel and height from the feet, for a root that never moves
    #[arg(long, default_value = "auto", value_name = "WHEN")]
    pub travel: When,
    /// Lift feet that drag between their contacts
    #[arg(long, default_value = "auto", value_name = "WHEN")]
    pub lift: When,
    #[command(flatten)]
    pub reading: Reading,
}

impl About {
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.source_rig.iter().chain(&self.contacts).map(PathBuf::as_path)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Edits")]
pub(crate) struct Edits {
    /// Leave out what comes before this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    start: Option<f64>,
    /// Leave out what comes after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    end: Option<f64>,
    /// Keep only the best whole cycle, and close its seam
    #[arg(long = "loop")]
    find_loop: bool,
    /// Exchange left and right
    #[arg(long)]
    mirror: bool,
    /// Start at the origin, facing forward
    #[arg(long)]
    from_origin: bool,
}

impl Edits {
    fn settings(&self) -> surefoot::Edits {
        if self.start.zip(self.end).is_some_and(|(start, end)| end < start) {
            refuse("--end comes before --start");
        }
        let mut edits = surefoot::Edits::default();
        (edits.start_s, edits.end_s) = (self.start, self.end);
        (edits.find_loop, edits.mirror, edits.from_origin) = (self.find_loop, self.mirror, self.from_origin);
        edits
    }
}

/// How densely a result is keyed.
#[derive(Args)]
pub(crate) struct Keys {
    /// The result's frame rate, if not the source's
    #[arg(long, value_parser = frame_rate)]
    pub fps: Option<FrameRate>,
    #[command(flatten)]
    pub thinning: Thinning,
}

#[derive(Args)]
pub(crate) struct Thinning {
    /// Thin a glTF's keys so that nothing strays more than this, at human size [1 if no figure is given]
    #[arg(long, value_name = "MM", num_args = 0..=1, default_missing_value = "1", value_parser = |text: &str| number_within(text, 0.0, 1000.0))]
    pub reduce: Option<f32>,
}

#[derive(Args)]
pub(crate) struct Character {
    /// Any file with a humanoid skeleton
    #[arg(long, value_name = "CHARACTER")]
    pub to: PathBuf,
    /// A rig file that corrects the character's rig
    #[arg(long, value_name = "RIG.toml")]
    pub target_rig: Option<PathBuf>,
    /// Take the character that has this joint, in a file of several
    #[arg(long, value_name = "JOINT")]
    pub target_figure: Option<String>,
}

#[derive(Args)]
pub(crate) struct Retarget {
    /// BVH, FBX, glTF, VRMA, .muscle or Unity .anim files, folders of them, or a .toml manifest that lists them
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    #[command(flatten)]
    pub character: Character,
    /// The result: .glb, .gltf, .vrm, .vrma, .bvh or .fbx; or a folder, which gets one file for each motion
    #[arg(short, long, value_name = "OUT", value_parser = values::place)]
    pub output: Place<surefoot::Format>,
    /// The format of the files in a folder [default: glb]
    #[arg(long, ignore_case = true, value_parser = values::format())]
    pub format: Option<surefoot::Format>,
    /// In a folder, also replace files that did not come from the same source
    #[arg(long)]
    pub replace: bool,
    /// Also write a page that shows each source beside its result
    #[arg(long, value_name = "PAGE.html", value_parser = |text: &str| ending_in(text, "html"))]
    pub report: Option<PathBuf>,
    /// What is done for the feet
    #[arg(long, default_value = "clean")]
    pub feet: Feet,
    /// What is done for the rest of the body [default: fit if --feet is clean, or else off]
    #[arg(long)]
    pub body: Option<Body>,
    /// What is done for the hands
    #[arg(long, default_value = "off")]
    pub hands: Hands,
    /// How the body is put in the world
    #[arg(long, default_value = "pelvis")]
    pub placement: Placement,
    /// How far a limb at full reach may lengthen, in percent; a BVH or VRMA result gets none
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = |text: &str| number_within(text, 0.0, 100.0))]
    pub stretch: f32,
    /// Keep the translation of spine, neck, shoulder and hip joints
    #[arg(long)]
    pub translation: bool,
    /// Look at this point, in metres with +Y up and +Z ahead
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look_at: Option<Vec3>,
    #[command(flatten)]
    pub keys: Keys,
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
    #[command(flatten)]
    pub edits: Edits,
}

impl Retarget {
    pub(crate) fn settings(&self) -> RetargetSettings {
        let mut settings = RetargetSettings::default();
        (settings.feet, settings.hand_goals, settings.placement) =
            (self.feet.into(), self.hands.into(), self.placement.into());
        (settings.stretch, settings.translation, settings.look_at) =
            (self.stretch / 100.0, self.translation, self.look_at);
        (settings.edits, settings.rate, settings.reduce_mm) =
            (self.edits.settings(), self.keys.fps, self.keys.thinning.reduce);
        (settings.body, settings.root_motion) = (self.body.map(Into::into), self.root_motion.into());
        let parts = &mut settings.root_parts;
        [parts.height, parts.travel, parts.heading] =
            [RootPart::Height, RootPart::Travel, RootPart::Heading].map(|part| self.root_parts.contains(&part));
        settings
    }
}

#[derive(Args)]
pub(crate) struct Bake {
    /// Motion files, folders of them, or a .toml manifest that lists them
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    /// The clip: .muscle, or .anim for Unity; or a folder, which gets one clip for each motion
    #[arg(short, long, value_name = "CLIP.muscle", value_parser = values::clip_place)]
    pub output: Place<surefoot::ClipFormat>,
    /// The format of the clips in a folder [default: muscle]
    #[arg(long, ignore_case = true)]
    pub format: Option<ClipFormat>,
    /// In a folder, also replace files that did not come from the same source
    #[arg(long)]
    pub replace: bool,
    /// How far compression may move any joint, at human size; 0 keeps every value exactly
    #[arg(long, value_name = "MM", default_value = "1", value_parser = |text: &str| number_within(text, 0.0, 1000.0))]
    pub tolerance_mm: f32,
    /// Leave out the hand and foot goals
    #[arg(long)]
    pub no_goals: bool,
    /// Keep the translation of spine, neck, shoulder and hip joints
    #[arg(long)]
    pub translation: bool,
    /// The clip's frame rate, if not the source's
    #[arg(long, value_parser = frame_rate)]
    pub fps: Option<FrameRate>,
    /// Mark the clip as a loop without changing it
    #[arg(long)]
    pub looping: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub edits: Edits,
}

impl Bake {
    pub(crate) fn settings(&self) -> BakeSettings {
        let mut settings = BakeSettings::default();
        (settings.tolerance_mm, settings.goals, settings.translation) =
            (self.tolerance_mm, !self.no_goals, self.translation);
        (settings.edits, settings.rate, settings.looping) = (self.edits.settings(), self.fps, self.looping);
        settings
    }
}

#[derive(Args)]
pub(crate) struct Moves {
    /// Stands, walks, runs, starts, stops and turns: files, folders of them, or a .toml manifest that lists them
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    /// The set
    #[arg(short, long, value_name = "SET.moves", value_parser = |text: &str| ending_in(text, "moves"))]
    pub output: PathBuf,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct View {
    /// Motions, characters or clips, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write the page here, and don't open it
    #[arg(short, long, value_name = "PAGE.html", value_parser = |text: &str| ending_in(text, "html"))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub about: About,
}

#[derive(Args)]
pub(crate) struct Convert {
    pub file: PathBuf,
    /// The result: .glb, .gltf, .vrm, .vrma, .bvh or .fbx
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    /// Take only this animation of the file
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// A rig file that corrects the units and the up axis, or the bones of a .vrma
    #[arg(long, value_name = "RIG.toml")]
    pub source_rig: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub keys: Keys,
    #[command(flatten)]
    pub common: Common,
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
    #[arg(long, value_name = "PLOT.svg", value_parser = |text: &str| ending_in(text, "svg"))]
    pub plot: Option<Option<PathBuf>>,
    /// Also list what else rests on the floor, and what the hands touch
    #[arg(long)]
    pub touches: bool,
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
    pub character: Character,
    /// The result: .glb, .gltf, .vrm, .vrma, .bvh or .fbx
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    /// Also write a page that shows the take on its ground
    #[arg(long, value_name = "PAGE.html", value_parser = |text: &str| ending_in(text, "html"))]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub thinning: Thinning,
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
    pub reading: Reading,
    #[command(flatten)]
    pub common: Common,
}
