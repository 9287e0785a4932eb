//! `reqclash check`

use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use crate::args::{DecisionsArgs, Format, OutputArgs, PipelineArgs, ReportArgs, SinceArgs};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::output::report::ReportView;
use crate::{hints, output, progress, terminal};

/// The status that a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

#[derive(Debug, Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    decisions: DecisionsArgs,
    /// In text and SARIF, also show the findings that are accepted or false alarms
    #[arg(long)]
    show_dismissed: bool,
    /// Only print a forecast of pairs, time and energy, as text or JSON, without fetching or running a large model
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    since: SinceArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<Exit> {
    if args.dry_run {
        return dry_run(args);
    }
    let paths = &args.pipeline.input.paths();
    let decisions = args.decisions.for_input(&args.pipeline.input);
    let inputs = args.pipeline.files().chain(args.since.files()).chain([decisions.path().to_owned()]);
    let destination = args.output.report_destination(inputs)?;
    let check = progress::attach(args.since.apply(args.pipeline.check()?)).interrupt(stop_on_ctrl_c());
    let report = hints::add_flags(check.decisions(decisions).files(paths)?);
    terminal::print_notices(&report.notices);
    let view = ReportView { shows_dismissed: args.show_dismissed, ..args.report.view(&report) };
    view.write(args.output.format(), &destination)?;
    Ok(Exit::of(&view))
}

/// Always writes to standard output, so that it never replaces the report of a real check.
fn dry_run(args: &CheckArgs) -> anyhow::Result<Exit> {
    let forecast = progress::attach(args.pipeline.check()?).forecast(args.pipeline.input.paths())?;
    terminal::print_notices(&forecast.notices);
    Destination::Stdout.write(|out, width| match args.output.format() {
        Format::Json => output::write_json(out, &forecast),
        _ => output::commands::dry_run::write(out, &forecast, width),
    })?;
    Ok(Exit::Success)
}

/// Returns a flag that the first Ctrl-C sets, which asks for the findings so far. A second one exits at once.
fn stop_on_ctrl_c() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    let own = Arc::clone(&flag);
    // Without a handler Ctrl-C still ends the program, and the cache still holds what is done.
    _ = ctrlc::set_handler(move || {
        if own.swap(true, Ordering::Relaxed) {
            process::exit(INTERRUPTED);
        }
        terminal::print_message(
            "stopping",
            terminal::YELLOW,
            "after this step, with the findings so far; Ctrl-C again ends at once",
        );
    });
    flag
}
