//! `reqclash explain`

use clap::Args;

use crate::args::{OutputArgs, PipelineArgs, PlainFormat};
use crate::exit::Exit;
use crate::{output, progress, terminal};

#[derive(Debug, Args)]
pub(super) struct ExplainArgs {
    /// A requirement's id, or FILE#ID
    a: String,
    /// The other requirement's id, or FILE#ID
    b: String,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub(super) fn run(args: &ExplainArgs) -> anyhow::Result<Exit> {
    let destination = args.output.destination(args.pipeline.files())?;
    let explanation =
        progress::attach(args.pipeline.check()?).explain(&args.a, &args.b, args.pipeline.input.paths())?;
    terminal::print_notices(&explanation.notices);
    args.output.write(&destination, &explanation, output::commands::explain::write)?;
    Ok(Exit::Success)
}
