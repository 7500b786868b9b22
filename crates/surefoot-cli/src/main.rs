//! The `surefoot` command: arguments and messages around the `surefoot` library.

mod arguments;
mod batch;
mod commands;
mod folders;
mod live;
mod options;
mod print;
mod saving;
mod values;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    saving::finish_writing_on_interrupt();
    // The shells of Windows leave patterns to the program.
    match commands::run(arguments::Arguments::parse_from(wild::args_os()).command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print::aside("error", &error.to_string());
            ExitCode::FAILURE
        }
    }
}
