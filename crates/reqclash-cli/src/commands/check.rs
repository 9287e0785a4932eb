//! `reqclash check`

use clap::{Args, ValueEnum};
use reqclash::Verdict;

use super::Exit;
use crate::args::{DecisionsArgs, EngineArgs, Format, OutputArgs};
use crate::destination::Destination;
use crate::{interrupt, progress, report, terminal};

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
    /// Predict the pairs, time and energy, without fetching or running a large model
    #[arg(long)]
    dry_run: bool,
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
    if args.dry_run {
        return dry_run(args);
    }
    let paths = &args.engine.input.paths;
    let decisions = args.decisions.of(paths);
    let destination = args.output.report_destination(args.engine.files().chain([decisions.path()]))?;
    let check = progress::shown(args.engine.check()?).interrupt(interrupt::on_ctrl_c());
    let report = check.decisions(decisions).files(paths)?;
    terminal::warn_of(&report);
    let view =
        report::View { report: &report, fail_on: args.gate.mildest(), shows_dismissed: args.show_dismissed };
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}

/// Goes to standard output, so that it never replaces the report of a real check.
fn dry_run(args: &CheckArgs) -> anyhow::Result<Exit> {
    let forecast = progress::shown(args.engine.check()?).forecast(&args.engine.input.paths)?;
    terminal::warn(&forecast.notices);
    Destination::Stdout.write(|out, width| match args.output.format() {
        Format::Json => report::json(out, &forecast),
        _ => report::forecast(out, &forecast, width),
    })?;
    Ok(Exit::Clear)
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
        if !view.report.is_complete() {
            Self::Incomplete
        } else if view.report.findings.iter().any(|finding| view.fails(finding)) {
            Self::Findings
        } else {
            Self::Clear
        }
    }
}
