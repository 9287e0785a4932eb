//! The `reqclash` command. Results go to standard output, and progress and errors to standard error.

mod args;
mod commands;
mod destination;
mod exit;
mod glossary;
mod hints;
mod inventory;
mod output;
mod progress;
mod review;
mod settings;
mod terminal;

use std::process::ExitCode;
use std::{panic, thread};

use commands::Cli;
use exit::Exit;

/// Framing and judging make many small allocations, which take an eighth of their time in glibc.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let report_panic = panic::take_hook();
    // A parser that panics is reported as an error about its file, so its panic is not printed as well.
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(reqclash_read::READER_THREAD) {
            report_panic(panic);
        }
    }));
    let exit = Cli::from_command_line().and_then(Cli::run).unwrap_or_else(|error| {
        terminal::print_message("error", terminal::RED, &hints::describe(&error));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
