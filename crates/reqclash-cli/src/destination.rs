//! Where a result is written. A file is replaced atomically, and never if it could be an input.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::StripStream;
use anyhow::{Context, bail};
use reqclash_core::atomic;
use reqclash_read::{TEXT_MARKER, could_be_input};

/// The width of text in a file or a pipe, and the most that is used of a wide terminal.
const WIDTH: usize = 110;
/// In a narrower terminal, labels would leave no room for the text.
const MIN_WIDTH: usize = 40;

pub(crate) enum Destination {
    Stdout,
    File(PathBuf),
    /// A pipe or a device, which cannot be replaced.
    Stream(PathBuf),
}

impl Destination {
    /// Refuses an unusable path at once, before a long check has run.
    pub(crate) fn new(output: Option<&Path>, inputs: impl Iterator<Item = PathBuf>) -> anyhow::Result<Self> {
        let Some(path) = output.filter(|path| *path != Path::new("-")) else { return Ok(Self::Stdout) };
        if path.is_dir() {
            bail!("{}: --output is a folder; name a file in it", path.display());
        }
        // `/dev/stdout` and its like may lead to a file that the shell has opened to append to.
        if (path.exists() && !path.is_file())
            || path.starts_with("/dev/fd")
            || path.starts_with("/proc")
            || ["/dev/stdout", "/dev/stderr"].map(Path::new).contains(&path)
        {
            return Ok(Self::Stream(path.to_owned()));
        }
        let inputs: Vec<_> = inputs.collect();
        if inputs.iter().any(|input| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false))
        {
            bail!("{}: --output would overwrite an input; choose another name", path.display());
        }
        if could_be_input(path, inputs.iter().map(PathBuf::as_path)) {
            bail!(
                "{}: --output would overwrite what could be an input; choose another name, or delete the file",
                path.display()
            );
        }
        // If the path is a symbolic link, its target is replaced.
        let path = atomic::resolve(path);
        if atomic::is_in_use(&path) {
            bail!(
                "{}: another program has this file open; close it there, or choose another name",
                path.display()
            );
        }
        atomic::check_writable(&path).with_context(|| {
            format!("{}: cannot write here; choose a folder that exists and is writable", path.display())
        })?;
        Ok(Self::File(path))
    }

    /// Calls `render` with a writer and the width of its lines. Styles are stripped unless it is a terminal.
    pub(crate) fn write(
        &self,
        render: impl FnOnce(&mut dyn Write, usize) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let buffered = |out: &mut dyn Write, width| {
            let mut out = BufWriter::new(out);
            render(&mut out, width).and_then(|()| out.flush())
        };
        match self {
            Self::Stdout => self.check_written(buffered(&mut anstream::stdout().lock(), stdout_width())),
            _ => self.open(|out| buffered(&mut StripStream::new(out), WIDTH)),
        }
    }

    /// Like [`Self::write`], for plain text. In a file it ends with the line by which it is known as a report.
    pub(crate) fn write_text(
        &self,
        render: impl FnOnce(&mut dyn Write, usize) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        self.write(|out, width| {
            render(out, width)?;
            if matches!(self, Self::File(_)) { writeln!(out, "{TEXT_MARKER}") } else { Ok(()) }
        })
    }

    /// Writes binary data, without stripping styles.
    pub(crate) fn write_bytes(&self, bytes: &[u8]) -> anyhow::Result<()> {
        self.open(|out| out.write_all(bytes).and_then(|()| out.flush()))
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout) && io::stdout().is_terminal()
    }

    fn open(&self, write: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>) -> anyhow::Result<()> {
        self.check_written(match self {
            Self::Stdout => write(&mut io::stdout().lock()),
            Self::Stream(path) => {
                File::options().append(true).open(path).and_then(|mut file| write(&mut file))
            }
            Self::File(path) => atomic::replace(path, |file| write(file)),
        })
    }

    fn check_written(&self, written: io::Result<()>) -> anyhow::Result<()> {
        let name = match self {
            Self::Stdout => Path::new("standard output"),
            Self::File(path) | Self::Stream(path) => path,
        };
        match written {
            // A reader such as `head` has closed the pipe, which is not an error.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.with_context(|| format!("{}: cannot write the report", name.display())),
        }
    }
}

fn stdout_width() -> usize {
    let size = terminal_size::terminal_size().filter(|_| io::stdout().is_terminal());
    size.map_or(WIDTH, |(width, _)| usize::from(width.0).clamp(MIN_WIDTH, WIDTH))
}
