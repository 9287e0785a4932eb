//! The `reqclash` command. Results go to standard output, and progress and errors to standard error.

mod args;
mod destination;
mod progress;
mod read_args;
mod report;
mod slm_args;
mod study_args;
mod terminal;

use std::io::Write;
use std::process::ExitCode;
use std::{panic, thread};

use args::{CheckArgs, Cli, Command, Format};
use clap::Parser;
use destination::Destination;
use progress::Display;
use read_args::ReadArgs;
use study_args::StudyArgs;

#[derive(Clone, Copy)]
enum Status {
    Clear = 0,
    Findings = 1,
    BadInput = 2,
    Incomplete = 3,
}

fn main() -> ExitCode {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(reqclash_read::READER_THREAD) {
            report_panic(panic);
        }
    }));
    let outcome = match Cli::parse().command {
        Command::Check(args) => check(&args),
        Command::Read(args) => read(&args),
        Command::Study(args) => study(&args),
    };
    let status = outcome.unwrap_or_else(|error| {
        tell("error", terminal::RED, &format!("{error:#}"));
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

fn check(args: &CheckArgs) -> anyhow::Result<Status> {
    let destination = Destination::new(args.files.output.as_deref(), args.inputs())?;
    let display = Display::default();
    let report =
        args.check()?.on_progress(move |progress| display.show(progress)).files(&args.files.paths)?;
    report.notices.iter().for_each(|notice| tell("warning", terminal::YELLOW, notice));
    destination.write(|out, width| match args.files.format() {
        Format::Text => report::findings(out, &report, width),
        Format::Json => report::json(out, &report),
    })?;
    Ok(if report.counts.not_judged > 0 {
        Status::Incomplete
    } else if report.findings.iter().any(|finding| args.fail_on.includes(finding.verdict)) {
        Status::Findings
    } else {
        Status::Clear
    })
}

fn read(args: &ReadArgs) -> anyhow::Result<Status> {
    let destination = Destination::new(args.output.as_deref(), args.inputs())?;
    let reading = args.check().read(&args.paths)?;
    reading.notices.iter().for_each(|notice| tell("warning", terminal::YELLOW, notice));
    destination.write(|out, width| match args.format() {
        Format::Text => report::frames(out, &reading, width),
        Format::Json => report::json(out, &reading),
    })?;
    Ok(Status::Clear)
}

fn study(args: &StudyArgs) -> anyhow::Result<Status> {
    let display = Display::default();
    let results =
        reqclash_study::run(&args.plan()?, &args.files, &args.output, &|it| display.show_study(it))?;
    drop(display);
    results.warnings().iter().for_each(|warning| tell("warning", terminal::YELLOW, warning));
    let report = args.output.join(reqclash_study::REPORT);
    Destination::Stdout
        .write(|out, _| writeln!(out, "The report is {}", terminal::plain(&report.to_string_lossy())))?;
    Ok(if results.is_complete() { Status::Clear } else { Status::Incomplete })
}

fn tell(label: &str, style: anstyle::Style, message: &str) {
    let lines: Vec<_> = message.lines().map(terminal::plain).collect();
    // There is nowhere left to report a failure to write here.
    _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", lines.join("\n"));
}
