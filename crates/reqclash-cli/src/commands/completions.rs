//! `reqclash completions`

use clap::Args;
use clap_complete::Shell;

use super::Cli;
use crate::destination::Destination;
use crate::exit::Exit;

#[derive(Debug, Args)]
pub(super) struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: &CompletionsArgs) -> anyhow::Result<Exit> {
    // The generator panics if it cannot write, for example to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::program(), "reqclash", &mut script);
    Destination::Stdout.write(|out, _| out.write_all(&script))?;
    Ok(Exit::Success)
}
