//! `reqclash study`

use crate::args::StudyArgs;
use crate::destination::Destination;
use crate::exit::Exit;
use crate::progress::Display;
use crate::terminal;

pub(super) fn run(args: &StudyArgs) -> anyhow::Result<Exit> {
    let display = Display::default();
    let results =
        reqclash_study::run(&args.plan()?, &args.files, &args.output, &|it| display.show_study(it))?;
    drop(display);
    terminal::warn(results.warnings());
    let report = args.output.join(reqclash_study::REPORT);
    Destination::Stdout
        .write(|out, _| writeln!(out, "The report is {}", terminal::plain(&report.to_string_lossy())))?;
    Ok(if results.is_complete() { Exit::Clear } else { Exit::Incomplete })
}
