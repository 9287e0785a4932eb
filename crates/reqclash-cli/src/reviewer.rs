//! Who is deciding.

use std::env;
use std::process::Command;

use clap::Args;

#[derive(Debug, Args)]
pub(crate) struct Reviewer {
    /// Who decides [default: git's user.name, or else the login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Reviewer {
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
