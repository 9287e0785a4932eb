//! From one file's bytes to its document, within the limits.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::draft::Draft;
use crate::format::Format;
use crate::{Document, Limit, Options, Problem, Rows, bystander, decode, guard, language, limit};
use crate::{
    delimited, docx, doorstop, json, markdown, pdf, plain, prose, reqif, strictdoc, table, workbook,
};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

pub(crate) fn read(path: &Path, bytes: Vec<u8>, options: &Options) -> Result<Document, Problem> {
    let (path, options) = (path.to_owned(), options.normalized());
    guard::run(limit::patience(bytes.len()), move || parse(&path, &bytes, &options))
}

pub(crate) fn load(path: &Path) -> Result<Vec<u8>, Problem> {
    let problem = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Problem::Missing,
        _ => Problem::Unreadable(cause),
    };
    let source: Box<dyn Read> = if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else if path.metadata().map_err(problem)?.len() > limit::FILE_BYTES {
        return Err(Limit::FileSize.into());
    } else {
        Box::new(File::open(path).map_err(problem)?)
    };
    // A pipe does not tell its size.
    let mut bytes = Vec::new();
    source.take(limit::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(problem)?;
    if bytes.len() as u64 > limit::FILE_BYTES { Err(Limit::FileSize.into()) } else { Ok(bytes) }
}

fn parse(path: &Path, bytes: &[u8], options: &Options) -> Result<Document, Problem> {
    if bystander::is_own_output(bytes) {
        return Err(Problem::OwnOutput);
    }
    let format = Format::of(path, bytes)?;
    let draft = draft(format, path, bytes, options)?;
    let has_rows = matches!(format, Format::Delimited | Format::Workbook | Format::ReqIf | Format::Json);
    let (draft, notice) = if has_rows { by_rows(draft, options.rows) } else { (draft, None) };
    let mut document = draft.finish()?;
    document.notices.extend(notice.into_iter().chain(language::warning(&document.records)));
    Ok(document)
}

fn draft(format: Format, path: &Path, bytes: &[u8], options: &Options) -> Result<Draft, Problem> {
    match format {
        Format::Delimited => table::read(&delimited::parse(&decode::text(bytes)?, options)?, options),
        Format::Workbook => workbook::read(bytes, options),
        Format::ReqIf => reqif::read(bytes, options),
        Format::Docx => Ok(prose::read(docx::blocks(bytes)?)),
        Format::Pdf => pdf::read(bytes),
        Format::Markdown if let Some(item) = doorstop::read_markdown(path, bytes) => Ok(item),
        Format::Markdown => markdown::read(&decode::text(bytes)?),
        Format::PlainText => match decode::text(bytes)? {
            // Spreadsheets also export tables under the name `.txt`.
            text if delimited::opens_with_header(&text, options) => {
                table::read(&delimited::parse(&text, options)?, options)
            }
            text => Ok(plain::read(&text)),
        },
        Format::StrictDoc => strictdoc::read(&decode::text(bytes)?),
        Format::Doorstop => doorstop::read(path, &decode::text(bytes)?),
        Format::Json => json::read(&decode::text(bytes)?, options),
    }
}

/// The draft as the rows are meant, and a notice if that was a guess.
fn by_rows(draft: Draft, rows: Rows) -> (Draft, Option<String>) {
    match rows {
        Rows::Prose => (prose::rows::read(draft), None),
        Rows::Auto if prose::rows::is_document(&draft.entries) => {
            let notice = "most rows explain, so only those with a word such as \"shall\" are read, with their \
                lists; --rows requirements reads every row";
            (prose::rows::read(draft), Some(notice.to_owned()))
        }
        Rows::Auto | Rows::Requirements => (draft, None),
    }
}
