//! One module for each file format, and the choice between them.
//!
//! A new format needs a module here, a variant of `Format` with its extensions in `detect`, and an arm in
//! `parse` below.

pub(crate) mod delimited;
pub(crate) mod detect;
mod docx;
mod doorstop;
mod json;
mod markdown;
mod pdf;
mod plain_text;
mod reqif;
mod strictdoc;
pub(crate) mod workbook;

use std::path::Path;

use crate::parsed::Parsed;
use crate::text::{decode, language};
use crate::{Document, Notice, OptionName, Options, Problem, Rows, prose, table};
use detect::Format;

pub(crate) fn read(path: &Path, bytes: &[u8], options: &Options) -> Result<Document, Problem> {
    let format = Format::of(path, bytes)?;
    let parsed = parse(format, path, bytes, options)?;
    let has_rows = matches!(format, Format::Delimited | Format::Workbook | Format::ReqIf | Format::Json);
    let (parsed, notice) = if has_rows { interpret_rows(parsed, options.rows) } else { (parsed, None) };
    let mut document = parsed.finish()?;
    let of_language = language::warning(&document.records).map(|text| Notice { text, options: &[] });
    document.notices.extend(notice.into_iter().chain(of_language));
    Ok(document)
}

fn parse(format: Format, path: &Path, bytes: &[u8], options: &Options) -> Result<Parsed, Problem> {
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
            text => Ok(plain_text::read(&text)),
        },
        Format::StrictDoc => strictdoc::read(&decode::text(bytes)?),
        Format::Doorstop => doorstop::read(path, &decode::text(bytes)?),
        Format::Json => json::read(&decode::text(bytes)?, options),
    }
}

/// Reads the rows again as prose if they are a document, with a notice if that was detected and not chosen.
fn interpret_rows(parsed: Parsed, rows: Rows) -> (Parsed, Option<Notice>) {
    match rows {
        Rows::Prose => (prose::rows::read(parsed), None),
        Rows::Auto if prose::rows::is_document(&parsed.entries) => {
            let text = "most rows explain, so only those with a word such as \"shall\" are read, with their \
                lists; to read every row, say that the rows are `requirements`";
            (prose::rows::read(parsed), Some(Notice { text: text.to_owned(), options: &[OptionName::Rows] }))
        }
        Rows::Auto | Rows::Requirements => (parsed, None),
    }
}
