//! Merges a file of settings into the command line. Flags take precedence.

use std::ffi::OsString;

use anyhow::bail;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;
use reqclash::Judge;

use super::file::{File, Setting};
use super::keys::{self, CHECK_ONLY};
use crate::args::{PipelineArgs, SlmArgs};

pub(super) struct CommandLine<'a> {
    pub program: &'a Command,
    pub command: &'a Command,
    pub words: &'a [OsString],
    pub typed: &'a ArgMatches,
    pub unset: &'a [String],
}

/// A setting that applies to this command, and that no flag overrides.
struct ActiveSetting<'a> {
    setting: &'a Setting,
    arg: &'a Arg,
    values: Vec<OsString>,
}

impl CommandLine<'_> {
    pub(super) fn merged_with(&self, file: &File) -> anyhow::Result<ArgMatches> {
        let mut active = Vec::new();
        for setting in file.settings.iter().filter(|it| !it.words.is_empty()) {
            if let Some(arg) = keys::target(setting.key, self.command)
                && !self.overrides(setting.key, arg)
            {
                active.push(ActiveSetting { setting, arg, values: file.values(setting)? });
            }
        }
        let all = active.iter().collect_vec();
        let matches = self.parse(&all);
        if let Some(problem) = self.problem(&matches)
            && let Some(Setting { place, key, .. }) = self.cause(&problem, &all)
        {
            bail!("{place}: `{key}`: {problem}");
        }
        Ok(matches.unwrap_or_else(|error| error.exit()))
    }

    /// A flag overrides the setting of its name, and every setting that it cannot be combined with.
    fn overrides(&self, key: &str, arg: &Arg) -> bool {
        let is_typed =
            |arg: &Arg| self.typed.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let excludes = |a, b| self.command.get_arg_conflicts_with(a).contains(&b);
        let mut typed = self.command.get_arguments().filter(|it| it.get_id() != "help" && is_typed(it));
        let is_output = |arg: &Arg| arg.get_long().is_some_and(|long| CHECK_ONLY.contains(&long));
        let replaces = |flag| {
            flag == arg || excludes(flag, arg) || excludes(arg, flag) || (is_output(flag) && is_output(arg))
        };
        // If another operand is missing, clap would take a path from the file for it.
        let lacks_operand = !self.command.get_positionals().all(|it| it == arg || is_typed(it));
        self.unset.iter().any(|unset| unset == key)
            || typed.any(replaces)
            || (arg.is_positional() && lacks_operand)
            || (self.asks_for_no_language_model() && is_of_language_model(arg))
    }

    fn asks_for_no_language_model(&self) -> bool {
        matches!(self.typed.try_get_one("judge"), Ok(Some(Judge::Rules | Judge::Nli)))
    }

    fn parse(&self, active: &[&ActiveSetting<'_>]) -> Result<ArgMatches, clap::Error> {
        let (operands, flags): (Vec<&ActiveSetting<'_>>, Vec<_>) =
            active.iter().partition(|it| it.arg.is_positional());
        let mut halves = self.words.splitn(2, |word| word == "--").map(<[_]>::to_vec);
        let words = (halves.next().into_iter().flatten())
            .chain(flags.into_iter().flat_map(ActiveSetting::flags))
            .chain(["--".into()])
            .chain(halves.flatten())
            .chain(operands.into_iter().flat_map(|it| it.values.clone()));
        self.program.clone().try_get_matches_from(words)
    }

    /// What is wrong with the values together: a number out of range, or two that contradict each other.
    fn problem(&self, matches: &Result<ArgMatches, clap::Error>) -> Option<String> {
        let matches = match matches {
            Ok(matches) => matches,
            Err(error) => return Some(describe(error)),
        };
        // Only a command that runs a check has a retriever, and settings for the library to validate.
        keys::target("retriever", self.command)?;
        let check = PipelineArgs::from_arg_matches(matches.subcommand()?.1).ok()?.check();
        check.and_then(|check| Ok(check.validate()?)).err().map(|error| format!("{error:#}"))
    }

    /// The setting that causes `problem`, or `None` if the flags do. The library's errors name no key, and
    /// some concern several, so each setting is left out in turn, the last first. One whose removal solves the
    /// problem is preferred to one whose removal only changes it.
    fn cause<'s>(&self, problem: &str, all: &[&ActiveSetting<'s>]) -> Option<&'s Setting> {
        let mut second_choice = None;
        for (at, it) in all.iter().enumerate().rev().filter(|(_, it)| it.setting.key != keys::PATHS) {
            match self.problem(&self.parse(&[&all[..at], &all[at + 1..]].concat())) {
                None => return Some(it.setting),
                Some(other) if other != problem => second_choice = second_choice.or(Some(it.setting)),
                Some(_) => {}
            }
        }
        second_choice
    }
}

/// A usage error in one line. Each value has been checked alone, so only combinations can be wrong here.
fn describe(error: &clap::Error) -> String {
    match (error.kind(), error.get(ContextKind::InvalidArg), error.get(ContextKind::PriorArg)) {
        (ErrorKind::ArgumentConflict, Some(flag), Some(other)) => {
            format!("{flag} cannot be used with {other}")
        }
        (ErrorKind::MissingRequiredArgument, Some(missing), _) => format!("it also needs {missing}"),
        (kind, ..) => kind.to_string(),
    }
}

impl ActiveSetting<'_> {
    fn flags(&self) -> impl Iterator<Item = OsString> {
        let dashes = if self.arg.get_long().is_some() { "--" } else { "-" };
        self.values.iter().map(move |value| {
            let mut flag = OsString::from(format!("{dashes}{}", self.setting.key));
            if self.arg.get_action().takes_values() {
                flag.extend(["=".as_ref(), value.as_os_str()]);
            }
            flag
        })
    }
}

fn is_of_language_model(arg: &Arg) -> bool {
    SlmArgs::augment_args(Command::new("")).get_arguments().any(|it| it.get_id() == arg.get_id())
}
