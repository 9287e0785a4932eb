//! The flag that says which findings fail a run.

use clap::{Args, ValueEnum};
use reqclash::Verdict;

#[derive(Debug, Args)]
pub(crate) struct GateArgs {
    /// Exit with 1 on an open finding with this verdict or a graver one
    #[arg(long, value_name = "VERDICT", default_value = "conflict")]
    fail_on: FailOn,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FailOn {
    Conflict,
    Mismatch,
    Duplicate,
    Never,
}

impl GateArgs {
    /// The mildest verdict that fails a run.
    pub(crate) fn mildest(&self) -> Option<Verdict> {
        match self.fail_on {
            FailOn::Conflict => Some(Verdict::Conflict),
            FailOn::Mismatch => Some(Verdict::Mismatch),
            FailOn::Duplicate => Some(Verdict::Duplicate),
            FailOn::Never => None,
        }
    }
}
