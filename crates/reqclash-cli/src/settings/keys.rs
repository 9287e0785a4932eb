//! The keys of a file of settings. Every flag is classified here, so that a new one cannot be set by an
//! untrusted file by accident.

use anyhow::bail;
use clap::{Arg, Command};

pub(super) const PATHS: &str = "paths";
/// These keys apply only to `check`. Other commands have other formats, and must not overwrite its report.
pub(super) const CHECK_ONLY: [&str; 2] = ["format", "output"];
/// The Jaro-Winkler similarity above which a known word is suggested for an unknown one.
const MIN_SIMILARITY: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Any file may set it.
    Unrestricted,
    /// A file or folder. An untrusted file may name only those inside its own folder.
    Path,
    /// A hub name, or else a path.
    Model,
    /// A git revision, or else a path.
    Revision,
    /// A line of a `.gitignore`.
    Pattern,
    /// Only a trusted file may set it. The text says what it does, for the error message.
    Sensitive(&'static str),
    /// It applies to a single run, so no file may set it.
    FlagOnly,
}

#[rustfmt::skip]
const KEYS: &[(Kind, &[&str])] = &[
    (Kind::Unrestricted, &[
        "format", "fail-on", "show-dismissed", "footprint", "quiet", "port", "no-open",
        "id-column", "text-column", "sheet", "rows", "where", "group-by",
        "judge", "min-confidence", "retriever", "k", "alpha", "beta", "gamma", "hops", "weighting",
        "budget", "offline", "no-cache", "country", "grid-intensity", "watts-per-core",
        "prompt", "prompt-frames", "votes", "slm-concurrency", "slm-timeout", "slm-max-tokens", "joules-per-token",
        "nlist", "nprobe", "store-timeout",
    ]),
    (Kind::Path, &[PATHS, "against", "output", "decisions", "glossary", "prompt-file"]),
    (Kind::Model, &["embedding-model", "entailment-model", "slm"]),
    (Kind::Revision, &["since"]),
    (Kind::Pattern, &["exclude"]),
    (Kind::Sensitive("sends requirements and a key to a server"), &["slm-url", "graph-url", "vector-url"]),
    (Kind::Sensitive("chooses what is replaced on a server"), &["namespace"]),
    (Kind::Sensitive("watches another process"), &["slm-pid"]),
    (Kind::Sensitive("chooses who decides"), &["by"]),
    (Kind::FlagOnly, &["config", "no-config", "unset", "help", "dry-run", "finding", "all", "import", "prune", "as", "why", "replaces"]),
];

/// The key in the list, and its kind.
pub(super) fn find(key: &str) -> anyhow::Result<(&'static str, Kind)> {
    let all = || KEYS.iter().flat_map(|&(kind, keys)| keys.iter().map(move |&key| (key, kind)));
    match all().find(|&(known, _)| known == key) {
        Some((_, Kind::FlagOnly)) => bail!("`{key}` is not a setting; pass --{key} on the command line"),
        Some(known) => Ok(known),
        None => {
            let settable = all().filter(|&(_, kind)| kind != Kind::FlagOnly).map(|(key, _)| key);
            match closest_spelling(key, settable.chain(["version"])) {
                Some(known) => bail!("unknown key `{key}`; did you mean `{known}`?"),
                None => bail!("unknown key `{key}`; keys are named as the flags in `reqclash check --help`"),
            }
        }
    }
}

/// The word that `typo` was probably meant to be.
pub(super) fn closest_spelling<'w>(typo: &str, words: impl Iterator<Item = &'w str>) -> Option<&'w str> {
    let typo = typo.to_lowercase();
    let scored = words.map(|word| (word, strsim::jaro_winkler(&typo, word)));
    scored
        .filter(|&(_, score)| score > MIN_SIMILARITY)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(word, _)| word)
}

/// A flag's long name, or else its short one. Of the operands, only the paths have a key.
fn key_of(arg: &Arg) -> Option<String> {
    let flag = arg.get_long().map(str::to_owned).or(arg.get_short().map(String::from));
    flag.or_else(|| (arg.get_id() == PATHS).then(|| PATHS.to_owned()))
}

/// What `key` sets in this command.
pub(super) fn target<'c>(key: &str, command: &'c Command) -> Option<&'c Arg> {
    let applies = command.get_name() == "check" || !CHECK_ONLY.contains(&key);
    command.get_arguments().find(|arg| applies && key_of(arg).as_deref() == Some(key))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Cli;
    use crate::settings::COMMANDS_WITHOUT_SETTINGS;

    #[test]
    fn every_flag_is_classified_once_and_nothing_else_is() {
        let mut program = Cli::program();
        program.build();
        let commands =
            program.get_subcommands().filter(|it| !COMMANDS_WITHOUT_SETTINGS.contains(&it.get_name()));
        let flags: BTreeSet<_> = commands.flat_map(Command::get_arguments).filter_map(key_of).collect();
        let mut listed: Vec<_> = KEYS.iter().flat_map(|(_, keys)| keys.iter().copied()).collect();
        listed.sort_unstable();
        assert_eq!(Vec::from_iter(flags), listed);
    }

    #[test]
    fn no_untrusted_file_can_set_a_url() {
        for (kind, keys) in KEYS {
            let has_url = keys.iter().any(|key| key.ends_with("url"));
            assert!(!has_url || matches!(kind, Kind::Sensitive(_) | Kind::FlagOnly), "{keys:?}");
        }
    }
}
