//! `reqclash review`

use std::path::Path;

use anyhow::bail;
use clap::Args;

use crate::args::{PipelineArgs, ReviewerArgs, SinceArgs};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::review::{Checker, ReviewSession, Server, open_in_browser};
use crate::terminal;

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
    since: SinceArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: ReviewArgs) -> anyhow::Result<Exit> {
    if let Some(stream) = args.pipeline.files().chain(args.since.files()).find(|path| is_stream(path)) {
        bail!(
            "{}: a review reads its files more than once, so it cannot take standard input or a pipe; \
             save the text to a file",
            stream.display()
        );
    }
    // The port is bound first, so that a taken one is reported before a long check has run.
    let server = Server::bind(args.port)?;
    let decisions = args.reviewer.decisions.for_input(&args.pipeline.input);
    let checker = Checker { pipeline: args.pipeline, since: args.since, decisions };
    let session = ReviewSession::new(checker, args.reviewer.name())?;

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
