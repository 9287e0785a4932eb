//! `reqclash.toml`. Each setting becomes the flag of its name and clap parses the lot, so that no command
//! knows of the file, and a new flag needs only its place in [`keys`].

mod file;
mod folder;
mod invocation;
mod keys;
mod search;
mod value;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use self::file::File;
use self::invocation::Invocation;

const UNSERVED: [&str; 2] = ["study", "completions"];

#[derive(Debug, Args)]
#[command(next_help_heading = "Settings")]
struct SettingsArgs {
    /// Take settings from this file, and trust it [default: the nearest reqclash.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "no_config")]
    config: Option<PathBuf>,
    /// Take no settings from a file
    #[arg(long)]
    no_config: bool,
    /// Ignore this key of the file, as to turn a switch off; may be repeated
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
}

/// The same program, with the flags that choose a file.
pub(crate) fn offered_by(program: Command) -> Command {
    program.mut_subcommands(|command| {
        if UNSERVED.contains(&command.get_name()) { command } else { SettingsArgs::augment_args(command) }
    })
}

/// The command line, completed by a file of settings, and that file. Like clap, exits on bad usage.
pub(crate) fn parse(
    mut program: Command,
    words: &[OsString],
) -> anyhow::Result<(ArgMatches, Option<PathBuf>)> {
    let typed = match program.clone().try_get_matches_from(words) {
        // The file may hold what is missing.
        Err(error) if error.kind() == ErrorKind::MissingRequiredArgument => {
            program.clone().ignore_errors(true).get_matches_from(words)
        }
        typed => typed.unwrap_or_else(|error| error.exit()),
    };
    program.build();
    let Some((name, typed)) = typed.subcommand().filter(|(name, _)| !UNSERVED.contains(name)) else {
        return Ok((program.get_matches_from(words), None));
    };
    let command = program.find_subcommand(name).expect("clap has matched it");
    let args = SettingsArgs::from_arg_matches(typed)?;
    args.unset.iter().try_for_each(|key| keys::find(key).map(drop))?;
    let file = match args.config {
        Some(path) => Some(File::named(path, &program)?),
        None if args.no_config => None,
        None => search::nearest(typed)?.map(|path| File::found(path, &program)).transpose()?,
    };
    let Some(file) = file else { return Ok((program.get_matches_from(words), None)) };
    let invocation = Invocation { program: &program, command, words, typed, unset: &args.unset };
    Ok((invocation.completed_by(&file)?, Some(file.path)))
}
