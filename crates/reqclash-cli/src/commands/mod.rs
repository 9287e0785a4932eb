//! One module for each command, with its own flags and what it does.

mod ask;
mod check;
mod decide;
mod explain;
mod read;
mod study;

use clap::{Parser, Subcommand};

use crate::args::{STUDY_STATUSES, StudyArgs};

const EXIT_STATUSES: &str = "Exit status: 0 nothing to fix; 1 open findings at or above --fail-on; 2 bad input or usage; 3 some pairs were not judged.";

#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Clear = 0,
    Findings = 1,
    BadInput = 2,
    Incomplete = 3,
}

/// Finds the requirements in a specification that conflict, on this machine, and says why.
#[derive(Debug, Parser)]
#[command(name = "reqclash", version, after_help = EXIT_STATUSES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Report conflicts, mismatches and duplicates
    #[command(after_help = EXIT_STATUSES)]
    Check(Box<check::CheckArgs>),
    /// Mark findings as confirmed, accepted or false alarms
    Decide(Box<decide::DecideArgs>),
    /// Check one draft sentence against a specification
    #[command(after_help = EXIT_STATUSES)]
    Ask(Box<ask::AskArgs>),
    /// Show why two requirements are or are not a finding
    Explain(Box<explain::ExplainArgs>),
    /// Show what is read and skipped, and each requirement's frame; needs no model
    Read(Box<read::ReadArgs>),
    /// Compare retrievers, prompts and models on labelled pairs, by accuracy and by energy
    #[command(after_help = STUDY_STATUSES)]
    Study(Box<StudyArgs>),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self.command {
            Command::Check(args) => check::run(&args),
            Command::Decide(args) => decide::run(&args),
            Command::Ask(args) => ask::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Read(args) => read::run(&args),
            Command::Study(args) => study::run(&args),
        }
    }
}
