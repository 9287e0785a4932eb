//! One module for each file format, and the choice between them.
//!
//! A new format needs a module here, a variant of `Format` with its extensions in `detect`, and an arm in
//! `parse` below.

mod asciidoc;
pub(crate) mod delimited;
pub(crate) mod detect;
mod docx;
mod doorstop;
mod gherkin;
mod json;
mod markdown;
mod needs;
mod pdf;
mod plain_text;
mod reqif;
mod rst;
mod strictdoc;
mod trlc;
pub(crate) mod workbook;

use std::path::Path;

use crate::parsed::Parsed;
use crate::text::markup::Dialect;
use crate::text::{decode, language};
use crate::{Document, Notice, OptionName, Options, Problem, Rows, prose, table};
use detect::Format;

pub(crate) fn read(path: &Path, bytes: &[u8], options: &Options) -> Result<Document, Problem> {
    let format = Format::of(path, bytes)?;
    let mut parsed = match format {
        // Many tools export delimited text under the name `.xls`, since Excel opens it all the same.
        Format::Workbook if !workbook::is_container(bytes) && decode::text(bytes).is_ok() => {
            parse_text(Format::Delimited, path, bytes, options)?
        }
        Format::Workbook => workbook::read(bytes, options).map(|it| interpret_rows(it, options.rows))?,
        Format::ReqIf => reqif::read(bytes, options).map(|it| interpret_rows(it, options.rows))?,
        Format::Docx => prose::read(docx::blocks(bytes)?, options.rows),
        Format::Pdf => pdf::read(bytes, options.rows)?,
        _ => parse_text(format, path, bytes, options)?,
    };
    match format {
        Format::Delimited | Format::Workbook | Format::ReqIf | Format::Json | Format::PlainText => {
            parsed.remove_markup(Dialect::Unknown)
        }
        Format::StrictDoc | Format::Doorstop | Format::Trlc => parsed.remove_markup(Dialect::Lightweight),
        // These have one markup each, which their readers know.
        Format::Docx | Format::Pdf | Format::Markdown | Format::AsciiDoc | Format::Rst | Format::Gherkin => {}
    }
    let mut document = parsed.finish()?;
    document.notices.extend(language::warning(&document.records).map(|text| Notice::new(text, &[])));
    document.notices.extend(lost_characters(&document));
    Ok(document)
}

fn parse_text(format: Format, path: &Path, bytes: &[u8], options: &Options) -> Result<Parsed, Problem> {
    let (text, rows) = (decode::text(bytes)?, options.rows);
    let delimited = || Ok(interpret_rows(table::read(&delimited::parse(&text, options)?, options)?, rows));
    let mut parsed = match format {
        Format::Delimited => delimited(),
        Format::Json => json::read(&text, options).map(|it| interpret_rows(it, rows)),
        Format::Markdown if let Some(item) = doorstop::read_markdown(path, &text) => Ok(item),
        Format::Markdown => markdown::read(&text, rows),
        Format::Rst => rst::read(&text, rows),
        Format::AsciiDoc => Ok(asciidoc::read(&text, rows)),
        Format::Gherkin => gherkin::read(&text),
        Format::Trlc => trlc::read(&text, options),
        Format::StrictDoc => strictdoc::read(&text),
        Format::Doorstop => doorstop::read(path, &text),
        // Spreadsheets also export tables under the name `.txt`.
        _ if delimited::opens_with_header(&text, options) => delimited(),
        _ => Ok(plain_text::read(&text, rows)),
    }?;
    parsed.notices.extend(decode::notice(bytes));
    if let Some(markup) = detect::other_markup(path, if format == Format::PlainText { &text } else { "" })
        .filter(|_| format != Format::Json)
    {
        let text = format!(
            "the format is {markup}, which is not understood, so its markup and comments are read as text and its ids may \
             be lost; convert it to Markdown or Word"
        );
        parsed.notices.push(Notice::new(text, &[]));
    }
    Ok(parsed)
}

/// Warns of U+FFFD, which stands for a character that the file or its font does not give.
fn lost_characters(document: &Document) -> Option<Notice> {
    let mut damaged =
        document.records.iter().filter(|record| record.text.contains(char::REPLACEMENT_CHARACTER));
    let first = damaged.next()?.place.in_words();
    let text = format!(
        "a character cannot be read in {} of the requirements, the first at {first}, and is shown as \u{fffd}; if it \
         matters, export the file again",
        damaged.count() + 1
    );
    Some(Notice::new(text, &[]))
}

/// Reads the rows again as prose if they are a document, with a notice if that was detected and not chosen.
fn interpret_rows(mut parsed: Parsed, rows: Rows) -> Parsed {
    match rows {
        Rows::Prose => prose::rows::read(parsed),
        Rows::Auto if prose::rows::is_document(&parsed.entries) => {
            let text = "most rows explain, so only those with a word such as \"shall\" are read, with their \
                lists; to read every row, say that the rows are `requirements`";
            parsed.notices.push(Notice::new(text, &[OptionName::Rows]));
            prose::rows::read(parsed)
        }
        Rows::Auto | Rows::Requirements => parsed,
    }
}
