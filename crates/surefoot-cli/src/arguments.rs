//! What can be typed. A wrong call exits with status 2.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand};
use surefoot::options::Scope;

use crate::options::{Options, scopes};
use crate::values::{self, Destination, Place, destination, ending_in};

const OF_MOTION: u32 = scopes(&[Scope::Read, Scope::Repair]);
const OF_CLIP: u32 = OF_MOTION | scopes(&[Scope::Edit, Scope::Root, Scope::Resample]);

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
    /// Turn motions into small clips, which a game plays on any character
    Bake(Bake),
    /// Make a set of moves from captures, which steers any character by a desired velocity
    Moves(Moves),
    /// Repair the feet of a motion on its own skeleton
    Clean(Clean),
    /// Write when toes and heels are planted, as CSV that you can correct and pass back
    Contacts(Contacts),
    /// Show which joint is which bone, and how the T-pose was reached
    Rig(Rig),
    /// Play a take, which is tracks of triggered clips, through the run time
    Perform(Perform),
    /// Perform on a character with pads, MIDI, OSC or trackers, and record that
    Live(Live),
    /// Write the same skeleton and poses in another format
    Convert(Convert),
    /// Show motions in the browser, with how their feet slide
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

#[derive(Args, Default)]
pub(crate) struct Common {
    /// Print the report as JSON
    #[arg(long, help_heading = "For scripts")]
    pub json: bool,
    /// Print every figure and every note of each clip, where there are several
    #[arg(short, long, help_heading = "For scripts")]
    pub verbose: bool,
    /// Follow a glTF's links to files outside its own folder
    #[arg(long, help_heading = "For scripts")]
    pub allow_outside_files: bool,
    /// Exit with status 1 if there is any note; results are still written
    #[arg(long, help_heading = "For scripts")]
    pub strict: bool,
    /// Codes of notes that --strict lets pass, such as calibration-frame
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "strict", help_heading = "For scripts")]
    pub allow: Vec<String>,
}

/// The files that go with a motion.
#[derive(Args)]
#[command(next_help_heading = "If the motion is misread")]
pub(crate) struct About {
    /// A rig file that corrects the motion's rig; `surefoot rig` writes one
    #[arg(long, value_name = "RIG.toml")]
    pub source_rig: Option<PathBuf>,
    /// Contacts to use in place of those found; `surefoot contacts` writes them
    #[arg(long, value_name = "LABELS.csv")]
    pub contacts: Option<PathBuf>,
}

impl About {
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.source_rig.iter().chain(&self.contacts).map(PathBuf::as_path)
    }
}

#[derive(Args)]
pub(crate) struct Character {
    /// Any file with a humanoid skeleton
    #[arg(long, value_name = "CHARACTER", required = true)]
    pub to: Vec<PathBuf>,
    /// A rig file that corrects the character's rig
    #[arg(long, value_name = "RIG.toml", help_heading = "If the character is misread")]
    pub target_rig: Vec<PathBuf>,
    /// Take the character that has this joint, in a file of several
    #[arg(long, value_name = "JOINT", help_heading = "If the character is misread")]
    pub target_figure: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Retarget {
    /// BVH, FBX, glTF, VRMA, .muscle, Unity .anim, .npy, .npz or .trc files, folders of them, or a .toml manifest that lists them
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    #[command(flatten)]
    pub character: Character,
    /// The result: .glb, .gltf, .vrm, .vrma, .bvh or .fbx; or a folder, which gets one file for each motion
    #[arg(short, long, value_name = "OUT", value_parser = values::place)]
    pub output: Place<surefoot::Format>,
    /// The motions, or the figures of one file, share a scene and touch. Give one --to for each, or one for all
    #[arg(long)]
    pub together: bool,
    /// The format of the files in a folder [default: glb]
    #[arg(long, ignore_case = true, value_parser = values::format())]
    pub format: Option<surefoot::Format>,
    /// In a folder, also replace files that did not come from the same source
    #[arg(long)]
    pub replace: bool,
    /// Also write a page that shows each source beside its result
    #[arg(long, value_name = "PAGE.html", value_parser = |text: &str| ending_in(text, "html"))]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options<{ OF_CLIP | scopes(&[Scope::Play, Scope::Reduce, Scope::Mesh]) }>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct Bake {
    /// Motion files, folders of them, a .toml manifest that lists them, or a .toml state graph
    #[arg(required = true, value_name = "MOTION")]
    pub motions: Vec<PathBuf>,
    /// The clip: .muscle, or .anim for Unity; a folder, which gets one clip for each motion; or .graph for a graph
    #[arg(short, long, value_name = "CLIP.muscle", value_parser = values::clip_place)]
    pub output: Place<surefoot::ClipFormat>,
    /// The format of the clips in a folder [default: muscle]
    #[arg(long, ignore_case = true, value_parser = values::clip_format())]
    pub format: Option<surefoot::ClipFormat>,
    /// In a folder, also replace files that did not come from the same source
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub options: Options<{ OF_CLIP | scopes(&[Scope::Bake]) }>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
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
    pub options: Options<OF_MOTION>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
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
    pub options: Options<OF_MOTION>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct Convert {
    pub file: PathBuf,
    /// The result: .glb, .gltf, .vrm, .vrma, .bvh or .fbx
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    /// A rig file that corrects the units and the up axis, or the bones of a .vrma
    #[arg(long, value_name = "RIG.toml")]
    pub source_rig: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options<{ scopes(&[Scope::Read, Scope::Resample, Scope::Reduce, Scope::Mesh]) }>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct Clean {
    pub motion: PathBuf,
    /// The result: .bvh, .fbx, .glb, .gltf, .vrm or .vrma
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    pub output: Destination,
    #[command(flatten)]
    pub options: Options<{ OF_MOTION | scopes(&[Scope::Clean, Scope::Mesh]) }>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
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
    #[command(flatten)]
    pub options: Options<{ OF_MOTION | scopes(&[Scope::Label]) }>,
    #[command(flatten)]
    pub about: About,
    #[command(flatten)]
    pub common: Common,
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
    pub options: Options<{ scopes(&[Scope::Perform, Scope::Reduce, Scope::Mesh]) }>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct Live {
    /// The tracks to play along with, and the pads [default: pads for the built-in clips]
    #[arg(value_name = "TAKE.toml")]
    pub take: Option<PathBuf>,
    /// Any file with a humanoid skeleton [default: the built-in mannequin]
    #[arg(long, value_name = "CHARACTER")]
    pub to: Option<PathBuf>,
    /// Record from the start, until Ctrl-C: to a new take (.toml), or a motion (.glb, .gltf, .vrm, .vrma, .bvh or .fbx)
    #[arg(short, long, value_name = "OUT", value_parser = values::recording)]
    pub output: Option<(PathBuf, Option<surefoot::Format>)>,
    /// Where VMC and OSC come in. A port alone is one of this machine
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:39539", value_parser = values::address)]
    pub listen: SocketAddr,
    /// Where the character's poses go, as VMC [default: nowhere]
    #[arg(long, value_name = "ADDRESS", value_parser = values::address)]
    pub send: Option<SocketAddr>,
    /// The port of the stage, which is a page for this machine's browser [default: any that is free]
    #[arg(long, value_name = "PORT")]
    pub stage: Option<u16>,
    /// Don't open the stage in a browser
    #[arg(long)]
    pub no_browser: bool,
    /// Also listen to the MIDI port that has this in its name. It needs a build with the feature midi-ports
    #[arg(long, value_name = "NAME")]
    pub midi: Option<String>,
    /// A model or a capture with the performer's proportions, for a sender that gives only rotations
    #[arg(long, value_name = "FILE")]
    pub source_rig: Option<PathBuf>,
    /// A rig file that corrects the character's rig
    #[arg(long, value_name = "RIG.toml", requires = "to")]
    pub target_rig: Option<PathBuf>,
    /// Take the character that has this joint, in a file of several
    #[arg(long, value_name = "JOINT", requires = "to")]
    pub target_figure: Option<String>,
    /// Follow a glTF's links to files outside its own folder
    #[arg(long)]
    pub allow_outside_files: bool,
    #[command(flatten)]
    pub options: Options<{ scopes(&[Scope::Perform]) }>,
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
    #[command(flatten)]
    pub options: Options<{ scopes(&[Scope::Read]) }>,
    #[command(flatten)]
    pub common: Common,
}
