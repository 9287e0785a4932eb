//! `reqclash ask`

use clap::Args;

use crate::args::{Format, OutputArgs, PipelineArgs, ReportArgs};
use crate::exit::Exit;
use crate::{hints, progress, terminal};

#[derive(Debug, Args)]
pub(super) struct AskArgs {
    /// The draft requirement to check, in quotes
    draft: String,
    /// Try the draft in place of this requirement, given by its id or as FILE#ID
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &AskArgs) -> anyhow::Result<Exit> {
    let destination = args.output.report_destination(args.pipeline.files())?;
    let (check, paths) = (progress::attach(args.pipeline.check()?), &args.pipeline.input.paths());
    let report = hints::add_flags(match &args.replaces {
        Some(name) => check.ask_instead_of(name, &args.draft, paths)?,
        None => check.ask(&args.draft, paths)?,
    });
    terminal::print_notices(&report.notices);
    let view = args.report.view(&report);
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}
