//! Limits on what is read. They are far above real use, and make a hostile file fail quickly.

use std::time::Duration;

const MEBIBYTE: u64 = 1 << 20;

/// The size of one file, which is held in memory whole.
pub(crate) const FILE_BYTES: u64 = 512 * MEBIBYTE;
/// All that is unpacked from one file.
pub(crate) const UNPACKED_BYTES: u64 = 1024 * MEBIBYTE;
/// The unpacked drawing instructions of one page of a PDF, its pictures aside.
pub(crate) const PAGE_BYTES: usize = 64 << 20;
/// Elements, lists or objects inside one another.
pub(crate) const DEPTH: usize = 256;
/// The cells in all the sheets of a workbook, or the values in a JSON or YAML file.
pub(crate) const CELLS: usize = 10_000_000;
/// The cells of a CSV file, not counting the blank ones at the end of a row.
pub(crate) const DELIMITED_CELLS: usize = 50_000_000;
/// All that the anchors and aliases of a YAML file copy.
pub(crate) const ALIASED_BYTES: usize = 16 << 20;
/// The length of one requirement. A spreadsheet's cell holds 32,767.
pub(crate) const CHARACTERS: usize = 50_000;
/// The length of a heading or an id that is copied to every requirement under it.
pub(crate) const INHERITED_CHARACTERS: usize = 200;

/// A file may take this long to parse, and as long again for each mebibyte. A slow machine needs far less.
const TIMEOUT_STEP_SECONDS: u64 = 30;
/// The time-out stops growing at this size, so that a stuck parser is given up after about ten minutes.
const TIMEOUT_MAX_MEBIBYTES: u64 = 20;

/// How long a file of this size may take to parse.
pub(crate) fn timeout(bytes: usize) -> Duration {
    let mebibytes = (bytes as u64).div_ceil(MEBIBYTE).min(TIMEOUT_MAX_MEBIBYTES);
    Duration::from_secs(TIMEOUT_STEP_SECONDS * (1 + mebibytes))
}

/// A limit that a file exceeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Limit {
    #[error("the file is larger than the limit of {} MiB; split it, or export it without pictures", FILE_BYTES / MEBIBYTE)]
    FileSize,

    #[error("the file unpacks to more than the limit of {} MiB; split it, or export less", UNPACKED_BYTES / MEBIBYTE)]
    UnpackedSize,

    #[error("a page unpacks to more than the limit of {} MiB; export the file without its drawings", PAGE_BYTES >> 20)]
    Page,

    #[error("the file is nested deeper than the limit of {DEPTH} levels; export it again")]
    Depth,

    #[error("the file holds more than the limit of {} million cells or values; split it, or export less", CELLS / 1_000_000)]
    Cells,

    #[error("the file holds more than the limit of {} million cells; split it, or export fewer columns", DELIMITED_CELLS / 1_000_000)]
    DelimitedCells,

    #[error("the aliases in this file expand to more than the limit of {} MiB; write the values out", ALIASED_BYTES >> 20)]
    Aliases,

    #[error("this requirement is longer than the limit of {CHARACTERS} characters; split it")]
    Length,

    #[error("the file was not read after {0} s, and is probably damaged; save or export it again")]
    Time(u64),
}
