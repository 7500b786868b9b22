//! The `surefoot` command: arguments and messages around the `surefoot` library.

mod arguments;
mod batch;
mod commands;
mod folders;
mod options;
mod print;
mod saving;
mod values;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    saving::finish_writing_on_interrupt();
    match commands::run(arguments::Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print::aside("error", &error.to_string());
            ExitCode::FAILURE
        }
    }
}
