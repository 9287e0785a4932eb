//! `reqclash review`

use std::path::Path;

use anyhow::bail;
use clap::Args;

use crate::args::{PipelineArgs, ReviewerArgs};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::review::{ReviewSession, Server, open_in_browser};
use crate::{hints, progress, terminal};

#[derive(Debug, Args)]
pub(super) struct ReviewArgs {
    /// The port to listen on, on this machine only [default: a free port]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    reviewer: ReviewerArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &ReviewArgs) -> anyhow::Result<Exit> {
    let paths = &args.pipeline.input.paths;
    if let Some(stream) = paths.iter().find(|path| is_stream(path)) {
        bail!(
            "{}: a review reads its files more than once, so it cannot take standard input or a pipe; \
             save the text to a file",
            stream.display()
        );
    }
    // The port is bound first, so that a taken one is reported before a long check has run.
    let server = Server::bind(args.port)?;
    let (check, decisions) = (args.pipeline.check()?, args.reviewer.decisions.for_paths(paths));
    let report = hints::add_flags(progress::attach(check.clone()).decisions(decisions.clone()).files(paths)?);
    terminal::print_notices(&report.notices);
    let session = ReviewSession::new(
        check,
        paths.clone(),
        args.pipeline.input.glossary(),
        report,
        decisions,
        args.reviewer.name(),
    )?;

    let url = server.url();
    Destination::Stdout.write(|out, _| writeln!(out, "{url}"))?;
    if !terminal::is_quiet() {
        terminal::print_message(
            "ready",
            terminal::GREEN,
            "each decision is saved at once; press Ctrl+C to stop",
        );
    }
    if !args.no_open {
        open_in_browser(url);
    }
    server.serve(session)?;
    Ok(Exit::Success)
}

fn is_stream(path: &Path) -> bool {
    path == "-" || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}
