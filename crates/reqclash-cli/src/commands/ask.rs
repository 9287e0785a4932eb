//! `reqclash ask`

use clap::Args;

use crate::args::{EngineArgs, Format, GateArgs, OutputArgs};
use crate::exit::Exit;
use crate::output::report::ReportView;
use crate::{hints, progress, terminal};

#[derive(Debug, Args)]
pub(super) struct AskArgs {
    /// The draft requirement to check, in quotes
    draft: String,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &AskArgs) -> anyhow::Result<Exit> {
    let destination = args.output.report_destination(args.engine.files())?;
    let report =
        hints::add_flags(progress::attach(args.engine.check()?).ask(&args.draft, &args.engine.input.paths)?);
    terminal::print_notices(&report.notices);
    let view = ReportView { report: &report, fail_on: args.gate.mildest(), shows_dismissed: false };
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}
