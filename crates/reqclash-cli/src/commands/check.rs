//! `reqclash check`

use clap::{Args, ValueEnum};
use reqclash::Verdict;

use super::Exit;
use crate::args::{DecisionsArgs, EngineArgs, Format, OutputArgs};
use crate::{progress, report, terminal};

#[derive(Debug, Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    decisions: DecisionsArgs,
    /// In text, also show the findings that are accepted or false alarms
    #[arg(long)]
    show_dismissed: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Debug, Args)]
pub(super) struct Gate {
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

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<Exit> {
    let paths = &args.engine.input.paths;
    let decisions = args.decisions.of(paths);
    let destination = args.output.report_destination(args.engine.files().chain([decisions.path()]))?;
    let report = progress::shown(args.engine.check()?).decisions(decisions).files(paths)?;
    terminal::warn_of(&report);
    let view =
        report::View { report: &report, fail_on: args.gate.mildest(), shows_dismissed: args.show_dismissed };
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}

impl Gate {
    /// The mildest verdict that fails a run.
    pub(super) fn mildest(&self) -> Option<Verdict> {
        match self.fail_on {
            FailOn::Conflict => Some(Verdict::Conflict),
            FailOn::Mismatch => Some(Verdict::Mismatch),
            FailOn::Duplicate => Some(Verdict::Duplicate),
            FailOn::Never => None,
        }
    }
}

impl Exit {
    pub(super) fn of(view: &report::View<'_>) -> Self {
        if view.report.counts.not_judged > 0 {
            Self::Incomplete
        } else if view.report.findings.iter().any(|finding| view.fails(finding)) {
            Self::Findings
        } else {
            Self::Clear
        }
    }
}
