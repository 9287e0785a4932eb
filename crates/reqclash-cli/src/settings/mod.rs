//! `reqclash.toml`. Each setting is turned into the flag of its name, and clap parses those together with the
//! command line. So no command knows of the file, and a new flag only has to be listed in [`keys`].

mod file;
mod keys;
mod merge;
mod paths;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use self::file::File;
use self::merge::CommandLine;

const COMMANDS_WITHOUT_SETTINGS: [&str; 2] = ["study", "completions"];

#[derive(Debug, Args)]
#[command(next_help_heading = "Settings")]
struct SettingsArgs {
    /// Take settings from this file, and trust it [default: the nearest reqclash.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "no_config")]
    config: Option<PathBuf>,
    /// Take no settings from a file
    #[arg(long)]
    no_config: bool,
    /// Ignore this key of the file, for example to turn a switch off; may be repeated
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
}

/// Adds the flags that choose a file to each command that takes settings.
pub(crate) fn add_flags(program: Command) -> Command {
    program.mut_subcommands(|command| {
        if COMMANDS_WITHOUT_SETTINGS.contains(&command.get_name()) {
            command
        } else {
            SettingsArgs::augment_args(command)
        }
    })
}

/// Parses the command line together with any file of settings, and returns that file's path too. Like clap, it
/// exits on bad usage.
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
    let Some((name, typed)) =
        typed.subcommand().filter(|(name, _)| !COMMANDS_WITHOUT_SETTINGS.contains(name))
    else {
        return Ok((program.get_matches_from(words), None));
    };
    let command = program.find_subcommand(name).expect("clap has matched it");
    let args = SettingsArgs::from_arg_matches(typed)?;
    args.unset.iter().try_for_each(|key| keys::find(key).map(drop))?;
    let file = match args.config {
        Some(path) => Some(File::named(path, &program)?),
        None if args.no_config => None,
        None => paths::discover(typed)?.map(|path| File::found(path, &program)).transpose()?,
    };
    let Some(file) = file else { return Ok((program.get_matches_from(words), None)) };
    let command_line = CommandLine { program: &program, command, words, typed, unset: &args.unset };
    Ok((command_line.merged_with(&file)?, Some(file.path)))
}
