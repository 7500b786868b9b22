//! The library's options as flags.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use surefoot::JobOptions;
use surefoot::options::{OptionError, OptionInfo, Scope};

/// The options whose scopes are in the set `SCOPES`. The rest keep their defaults.
pub(crate) struct Options<const SCOPES: u32>(pub JobOptions);

pub(crate) const fn scopes(all: &[Scope]) -> u32 {
    match all {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | scopes(rest),
    }
}

impl<const SCOPES: u32> Options<SCOPES> {
    fn offered() -> impl Iterator<Item = &'static OptionInfo> {
        JobOptions::ALL.iter().filter(|info| SCOPES & scopes(&[info.scope]) != 0)
    }
}

/// A command has one method at most, so that needs no other word.
fn flag(name: &str) -> String {
    if name.ends_with("_method") { "method".into() } else { name.replace('_', "-") }
}

/// These come first in the help.
const MOST_USED: [&str; 5] = ["animation", "loop", "mirror", "root_motion", "fps"];

fn argument(info: &OptionInfo) -> Arg {
    let heading = match info.scope {
        _ if MOST_USED.contains(&info.name) => None,
        Scope::Read | Scope::Repair => Some("If the motion is misread"),
        Scope::Edit | Scope::Root => Some("Edits"),
        Scope::Play => Some("Feet, hands and body"),
        _ => None,
    };
    let plain = Arg::new(info.name).long(flag(info.name)).help(info.help.trim_end_matches('.')).help_heading(heading);
    let argument = plain.value_name(info.placeholder);
    let word = |&(word, help): &(&'static str, &'static str)| {
        PossibleValue::new(word).help(help).alias(word.replace("centre", "center"))
    };
    match (info.placeholder, info.words) {
        ("", _) => argument.action(ArgAction::SetTrue).num_args(0).value_name(None),
        ("MM", _) if info.scope == Scope::Reduce => argument.num_args(0..=1).default_missing_value("1"),
        (_, []) => argument.allow_hyphen_values(matches!(info.placeholder, "AXIS" | "X,Y,Z")),
        (_, words) => {
            let default = (!info.help.contains("default")).then_some(words[0].0);
            argument.value_parser(PossibleValuesParser::new(words.iter().map(word))).default_value(default)
        }
    }
}

impl<const SCOPES: u32> Args for Options<SCOPES> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::offered().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const SCOPES: u32> FromArgMatches for Options<SCOPES> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |info: &OptionInfo| match info.placeholder {
            "" => (info.name.into(), matches.get_flag(info.name).into()),
            _ => (info.name.into(), matches.get_one::<String>(info.name).cloned().into()),
        };
        JobOptions::default().with(&Self::offered().map(given).collect()).map(Self).map_err(|error| {
            let message = match error {
                OptionError::Wrong { name, expected, found } => {
                    format!("expected --{} to be {expected}, found {found}", flag(&name))
                }
                OptionError::EndBeforeStart => "--end comes before --start".into(),
                other => other.to_string(),
            };
            clap::Error::raw(ErrorKind::InvalidValue, message)
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}
