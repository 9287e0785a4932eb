//! `reqclash study`

use crate::args::{StudyArgs, wildcards};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::progress::ProgressDisplay;
use crate::terminal;

pub(super) fn run(args: &StudyArgs) -> anyhow::Result<Exit> {
    let display = ProgressDisplay::default();
    let results = reqclash_study::run(&args.plan()?, &wildcards::expand(&args.files), &args.output, &|it| {
        display.show_study(it)
    })?;
    drop(display);
    terminal::warn(results.warnings());
    let report = args.output.join(reqclash_study::REPORT);
    Destination::Stdout
        .write(|out, _| writeln!(out, "The report is {}", terminal::safe_line(&report.to_string_lossy())))?;
    Ok(if results.is_complete() { Exit::Success } else { Exit::Incomplete })
}
