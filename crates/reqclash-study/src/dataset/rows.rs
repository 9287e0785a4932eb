//! The rows of a `Text1,Text2,Class` file.

use std::path::Path;

use csv::{ErrorKind, ReaderBuilder, StringRecord, Trim};

use super::Class;
use crate::Error;

const COLUMNS: [&str; 3] = ["Text1", "Text2", "Class"];

/// Two texts, trimmed, and their label.
#[derive(Debug)]
pub struct Row {
    /// `Text1` and `Text2`.
    pub texts: [String; 2],
    /// The label.
    pub class: Class,
}

/// Reads a file of labelled pairs.
pub fn read_rows(path: &Path) -> Result<Vec<Row>, Error> {
    parse(path, &std::fs::read(path).map_err(|cause| Error::in_file(path, cause))?)
}

/// Other columns are ignored. `path` only names the file in errors.
pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<Row>, Error> {
    // Lines are counted here, because the CSV reader's count is one short after a CRLF or an empty line.
    let refuse = |position: Option<&csv::Position>, problem: String| {
        let (before, from) = bytes.split_at(position.map_or(0, |it| it.byte() as usize).min(bytes.len()));
        let passed = before.iter().chain(from.iter().take_while(|byte| b"\r\n".contains(byte)));
        Error::on_line(path, 1 + passed.filter(|&&byte| byte == b'\n').count() as u64, problem)
    };
    let unreadable = |error: csv::Error| refuse(error.position(), describe(&error));

    let mut reader = ReaderBuilder::new().trim(Trim::All).from_reader(bytes);
    let header = reader.headers().map_err(unreadable)?;
    let [first, second, class] = COLUMNS.map(|name| {
        let missing =
            || format!("there is no column {name}; the header needs {}, with commas", COLUMNS.join(","));
        let column = header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        column.ok_or_else(|| refuse(header.position(), missing()))
    });
    let columns = [first?, second?, class?];
    let rows = reader.records().map(|record| {
        let record = record.map_err(unreadable)?;
        row(&record, columns).map_err(|problem| refuse(record.position(), problem))
    });
    rows.collect()
}

fn row(record: &StringRecord, columns: [usize; 3]) -> Result<Row, String> {
    let cells = columns.map(|column| record.get(column).unwrap_or_default());
    if let Some(empty) = cells.iter().position(|cell| cell.is_empty()) {
        return Err(format!("{} is empty", COLUMNS[empty]));
    }
    let [first, second, label] = cells;
    let class = Class::ALL.into_iter().find(|class| class.to_string().eq_ignore_ascii_case(label));
    let unknown = || format!("the class {label:?} is unknown; use Conflict, Duplicate or Neutral");
    Ok(Row { texts: [first, second].map(str::to_owned), class: class.ok_or_else(unknown)? })
}

fn describe(error: &csv::Error) -> String {
    match error.kind() {
        ErrorKind::Utf8 { .. } => "this is not UTF-8; save the file as CSV in UTF-8".to_owned(),
        ErrorKind::UnequalLengths { expected_len, len, .. } => {
            format!(
                "there are {len} cells, but the header has {expected_len}; quote any text that contains a comma"
            )
        }
        _ => error.to_string(),
    }
}
