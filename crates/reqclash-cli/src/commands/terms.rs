//! `reqclash terms`

use clap::Args;

use crate::args::{OutputArgs, PipelineArgs, PlainFormat};
use crate::exit::Exit;
use crate::{output, progress, terminal};

#[derive(Debug, Args)]
pub(super) struct TermsArgs {
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &TermsArgs) -> anyhow::Result<Exit> {
    let destination = args.output.destination(args.pipeline.files())?;
    let terms = progress::attach(args.pipeline.check()?).terms(args.pipeline.input.paths())?;
    terminal::print_notices(&terms.notices);
    args.output.write(&destination, &terms, output::commands::terms::write)?;
    Ok(Exit::Success)
}
