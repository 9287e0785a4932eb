//! `reqclash ask`

use clap::Args;

use crate::args::{FailOnArgs, Format, OutputArgs, PipelineArgs};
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
    fail_on: FailOnArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &AskArgs) -> anyhow::Result<Exit> {
    let destination = args.output.report_destination(args.pipeline.files())?;
    let report = hints::add_flags(
        progress::attach(args.pipeline.check()?).ask(&args.draft, &args.pipeline.input.paths)?,
    );
    terminal::print_notices(&report.notices);
    let view = ReportView { report: &report, fail_on: args.fail_on.threshold(), shows_dismissed: false };
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}
