//! `reqclash read`

use clap::Args;

use crate::args::{InputArgs, OutputArgs, PlainFormat};
use crate::exit::Exit;
use crate::{output, terminal};

#[derive(Debug, Args)]
pub(super) struct ReadArgs {
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: &ReadArgs) -> anyhow::Result<Exit> {
    let destination = args.output.destination(args.input.files())?;
    let reading = args.input.check().read(args.input.paths())?;
    terminal::print_notices(&reading.notices);
    args.output.write(&destination, &reading, output::commands::read::write)?;
    Ok(Exit::Success)
}
