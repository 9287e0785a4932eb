//! One module for each command, with its own flags and what it does.

mod ask;
mod check;
mod completions;
mod decide;
mod explain;
mod models;
mod read;
mod review;
mod study;
mod terms;

use std::env;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use reqclash_infer::Precision;

use crate::args::{STUDY_STATUSES, StudyArgs};
use crate::exit::{EXIT_STATUSES, Exit};
use crate::{settings, terminal};

/// Finds the requirements in a specification that conflict, on this machine, and says why.
#[derive(Debug, Parser)]
#[command(name = "reqclash", version, after_help = EXIT_STATUSES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Leave out progress, summaries, and warnings that are not about the input
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Report conflicts, mismatches and duplicates
    #[command(after_help = EXIT_STATUSES)]
    Check(Box<check::CheckArgs>),
    /// Review the findings in the browser, and record decisions
    Review(Box<review::ReviewArgs>),
    /// Mark findings as confirmed, accepted or false alarms
    Decide(Box<decide::DecideArgs>),
    /// Check one draft sentence against a specification
    #[command(after_help = EXIT_STATUSES)]
    Ask(Box<ask::AskArgs>),
    /// Show why two requirements are or are not a finding
    Explain(Box<explain::ExplainArgs>),
    /// Show names that may mean one thing, and quantities that are stated more than once
    Terms(Box<terms::TermsArgs>),
    /// Show what is read and skipped, and each requirement's frame; needs no model
    Read(Box<read::ReadArgs>),
    /// Compare retrievers, prompts and models on labelled pairs, by accuracy and by energy
    #[command(after_help = STUDY_STATUSES)]
    Study(Box<StudyArgs>),
    /// List, fetch, verify or clean up models, for example for a machine with no network
    Models(Box<models::ModelsArgs>),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::CompletionsArgs),
}

impl Cli {
    /// Every command and flag.
    pub(crate) fn program() -> clap::Command {
        settings::add_flags(Self::command())
    }

    /// Parses the command line, together with any file of settings.
    pub(crate) fn from_command_line() -> anyhow::Result<Self> {
        let (matches, file) = settings::parse(Self::program(), &Vec::from_iter(env::args_os()))?;
        let cli = Self::from_arg_matches(&matches)?;
        terminal::set_quiet(cli.quiet);
        if let Some(file) = file.filter(|_| !cli.quiet) {
            terminal::print_message("settings", terminal::BLUE, &file.to_string_lossy());
        }
        Ok(cli)
    }

    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        if !matches!(self.command, Command::Read(_) | Command::Completions(_)) {
            // A bad precision is refused first. Later it would waste a download, or look like a damaged model.
            Precision::asked()?;
        }
        match self.command {
            Command::Check(args) => check::run(&args),
            Command::Review(args) => review::run(*args),
            Command::Decide(args) => decide::run(&args),
            Command::Ask(args) => ask::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Terms(args) => terms::run(&args),
            Command::Read(args) => read::run(&args),
            Command::Study(args) => study::run(&args),
            Command::Models(args) => models::run(&args),
            Command::Completions(args) => completions::run(&args),
        }
    }
}
