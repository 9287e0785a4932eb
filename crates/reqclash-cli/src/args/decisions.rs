//! The flags that say where decisions are kept, and who makes them.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use clap::Args;
use reqclash::Decisions;

use super::InputArgs;

#[derive(Debug, Args)]
pub(crate) struct DecisionsArgs {
    /// The file of decisions [default: reqclash-decisions.toml beside the specification]
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
}

impl DecisionsArgs {
    pub(crate) fn for_input(&self, input: &InputArgs) -> Decisions {
        self.decisions
            .as_ref()
            .map_or_else(|| Decisions::beside(input.paths_beside_decisions()), Decisions::at)
    }
}

#[derive(Debug, Args)]
pub(crate) struct ReviewerArgs {
    /// The name to record with each decision [default: git's user.name, or else the login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    #[command(flatten)]
    pub decisions: DecisionsArgs,
}

impl ReviewerArgs {
    pub(crate) fn name(&self) -> String {
        let by_git = || {
            String::from_utf8(Command::new("git").args(["config", "user.name"]).output().ok()?.stdout).ok()
        };
        let login = ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(|name| env::var(name).ok());
        let mut names =
            self.by.clone().or_else(by_git).into_iter().chain(login).map(|name| name.trim().to_owned());
        names.find(|name| !name.is_empty()).unwrap_or_else(|| "unknown".to_owned())
    }
}
