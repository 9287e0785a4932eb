//! Which settings a command line leaves room for, and the command line with them.

use std::ffi::OsString;

use anyhow::bail;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;

use super::file::{File, Setting};
use super::keys::{self, OF_CHECK_ALONE};
use crate::args::{EngineArgs, Judge, SlmArgs};

pub(super) struct Invocation<'a> {
    pub program: &'a Command,
    pub command: &'a Command,
    pub words: &'a [OsString],
    pub typed: &'a ArgMatches,
    pub unset: &'a [String],
}

/// A setting that is in force.
struct Addition<'a> {
    setting: &'a Setting,
    arg: &'a Arg,
    values: Vec<OsString>,
}

impl Invocation<'_> {
    pub(super) fn completed_by(&self, file: &File) -> anyhow::Result<ArgMatches> {
        let mut additions = Vec::new();
        for setting in file.settings.iter().filter(|it| !it.words.is_empty()) {
            if let Some(arg) = keys::target(setting.key, self.command)
                && !self.overrules(setting.key, arg)
            {
                additions.push(Addition { setting, arg, values: file.values(setting)? });
            }
        }
        let all = additions.iter().collect_vec();
        if let Some(fault) = self.fault(&all) {
            // To blame is the last setting without which all is well or, failing that, something else is wrong.
            let without = |at: usize| self.fault(&[&all[..at], &all[at + 1..]].concat());
            let suspects = all.iter().enumerate().rev().map(|(at, it)| (it.setting, without(at)));
            let culprit = suspects
                .filter(|(setting, rest)| setting.key != keys::PATHS && rest.as_ref() != Some(&fault))
                .min_by_key(|(_, rest)| rest.is_some());
            if let Some((Setting { place, key, .. }, _)) = culprit {
                bail!("{place}: `{key}`: {fault}");
            }
        }
        Ok(self.parse(&all).unwrap_or_else(|error| error.exit()))
    }

    /// Flags win: over the setting of their name, and over those that cannot hold beside them.
    fn overrules(&self, key: &str, arg: &Arg) -> bool {
        let is_typed =
            |arg: &Arg| self.typed.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let excludes = |a, b| self.command.get_arg_conflicts_with(a).contains(&b);
        let mut typed = self.command.get_arguments().filter(|it| it.get_id() != "help" && is_typed(it));
        let is_output = |arg: &Arg| arg.get_long().is_some_and(|long| OF_CHECK_ALONE.contains(&long));
        self.unset.iter().any(|unset| unset == key)
            || typed.any(|it| it == arg || excludes(it, arg) || excludes(arg, it) || (is_output(it) && is_output(arg)))
            // A path would be taken for the operand that is missing.
            || (arg.is_positional() && !self.command.get_positionals().all(|it| it == arg || is_typed(it)))
            || (self.asks_for_no_language_model() && is_of_language_model(arg))
    }

    fn asks_for_no_language_model(&self) -> bool {
        matches!(self.typed.try_get_one("judge"), Ok(Some(Judge::Rules | Judge::Nli)))
    }

    fn parse(&self, additions: &[&Addition<'_>]) -> Result<ArgMatches, clap::Error> {
        let (operands, flags): (Vec<&Addition<'_>>, Vec<_>) =
            additions.iter().partition(|it| it.arg.is_positional());
        let mut halves = self.words.splitn(2, |word| word == "--").map(<[_]>::to_vec);
        let words = (halves.next().into_iter().flatten())
            .chain(flags.into_iter().flat_map(Addition::flags))
            .chain(["--".into()])
            .chain(halves.flatten())
            .chain(operands.into_iter().flat_map(|it| it.values.clone()));
        self.program.clone().try_get_matches_from(words)
    }

    /// What is wrong with the values together: a number out of range, or two that contradict each other.
    fn fault(&self, additions: &[&Addition<'_>]) -> Option<String> {
        let matches = match self.parse(additions) {
            Ok(matches) => matches,
            Err(error) => {
                let text = error.to_string();
                let gist = text.trim_start_matches("error: ").split("\n\n").next()?;
                return Some(gist.split_whitespace().join(" "));
            }
        };
        // Only a command that runs a check has a retriever.
        keys::target("retriever", self.command)?;
        let check = EngineArgs::from_arg_matches(matches.subcommand()?.1).ok()?.check();
        check.and_then(|check| Ok(check.validate()?)).err().map(|error| format!("{error:#}"))
    }
}

impl Addition<'_> {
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
