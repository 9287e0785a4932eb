//! The `reqclash` command. Results go to standard output, and progress and errors to standard error.

mod args;
mod commands;
mod destination;
mod exit;
mod interrupt;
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
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(reqclash_read::READER_THREAD) {
            report_panic(panic);
        }
    }));
    let exit = Cli::from_invocation().and_then(Cli::run).unwrap_or_else(|error| {
        terminal::tell("error", terminal::RED, &format!("{error:#}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
