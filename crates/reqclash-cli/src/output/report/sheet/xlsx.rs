//! The sheet as a workbook, ready to be filled in.

use itertools::Itertools;
use rust_xlsxwriter::{
    DataValidation, DocProperties, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use super::import::DECISION_WORDS;
use super::{BY, COLUMNS, Cell, DECISION, EXPORTED, FINGERPRINT, Row, WHY, joined, position, rows, text};
use crate::output::report::ReportView;
use crate::output::text::marking::Run;
use crate::output::text::summary;

/// Excel's limit on the length of a cell, in UTF-16 units.
const MAX_CELL_UNITS: usize = 32_767;
const TRUNCATION_MARK: &str = " … [cut: too long for a cell]";

/// The height of a line of text, in points.
const LINE_HEIGHT: u16 = 15;
/// Excel's limit on the height of a row, in points.
const MAX_ROW_HEIGHT: u16 = 409;

const HEADER_FILL: u32 = 0xe3_e7_ee;
const INPUT_FILL: u32 = 0xff_f8_dc;
const CLASH_COLOUR: u32 = 0xb4_23_2a;

pub(in crate::output::report) fn workbook(view: &ReportView<'_>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    book.set_properties(&DocProperties::new().set_author("reqclash"));
    findings(book.add_worksheet().set_name("Findings")?, view)?;
    run_facts(book.add_worksheet().set_name("Run")?, view)?;
    book.save_to_buffer()
}

fn findings(sheet: &mut Worksheet, view: &ReportView<'_>) -> Result<(), XlsxError> {
    let header = Format::new().set_bold().set_background_color(HEADER_FILL);
    for (column, (name, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.write_string_with_format(0, column, name, &header)?;
    }
    let formats = COLUMNS.map(|(name, _)| match name {
        DECISION | BY | WHY => wrapped().set_background_color(INPUT_FILL),
        FINGERPRINT | EXPORTED => bordered(),
        _ => wrapped(),
    });
    let mut last = 0;
    for row in rows(view.report) {
        last += 1;
        sheet.set_row_height(last, height(&row))?;
        for ((column, cell), format) in (0..).zip(row).zip(&formats) {
            write_cell(sheet, (last, column), cell, format)?;
        }
    }
    let [decision, exported] = [DECISION, EXPORTED].map(|name| position(name) as u16);
    let choices = DataValidation::new().allow_list_strings(&DECISION_WORDS.map(|(word, _)| word))?;
    sheet.add_data_validation(1, decision, last.max(1), decision, &choices)?;
    sheet
        .autofilter(0, 0, last, COLUMNS.len() as u16 - 1)?
        .set_column_hidden(exported)?
        .set_freeze_panes(1, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?;
    sheet.set_print_area(0, 0, last, position(WHY) as u16)?;
    Ok(())
}

/// Estimates the height of a row, with one spare line, since LibreOffice does not fit these rows by itself.
fn height(row: &Row) -> u16 {
    let lines = |(cell, (name, width)): (&Cell, (&str, u8))| match cell {
        Cell::Text(runs) if name != EXPORTED => {
            joined(runs).lines().map(|line| line.width().div_ceil(width.into())).sum()
        }
        _ => 1,
    };
    let most: usize = row.iter().zip(COLUMNS).map(lines).max().unwrap_or(1);
    u16::try_from(most + 1)
        .map_or(MAX_ROW_HEIGHT, |lines| lines.saturating_mul(LINE_HEIGHT).min(MAX_ROW_HEIGHT))
}

fn run_facts(sheet: &mut Worksheet, view: &ReportView<'_>) -> Result<(), XlsxError> {
    sheet.set_column_width(0, 24)?.set_column_width(1, 110)?;
    let result = [summary::headline(view.report)].into_iter().chain(summary::details(view.report)).join("\n");
    for (row, (label, value)) in (0..).zip([("Result", result)].into_iter().chain(view.facts_and_lists())) {
        write_cell(sheet, (row, 0), text(label), &wrapped().set_bold())?;
        write_cell(sheet, (row, 1), text(value), &wrapped())?;
    }
    Ok(())
}

fn wrapped() -> Format {
    bordered().set_text_wrap()
}

/// Cells get a border, since a fill hides the sheet's own grid.
fn bordered() -> Format {
    Format::new().set_align(FormatAlign::Top).set_border(FormatBorder::Thin).set_border_color(HEADER_FILL)
}

/// A text is stored as a string, which is never evaluated, whatever it starts with.
fn write_cell(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    cell: Cell,
    format: &Format,
) -> Result<(), XlsxError> {
    match cell {
        Cell::Number(number) => sheet.write_number_with_format(row, column, number, format)?,
        Cell::Text(runs) if runs.iter().any(|run| run.is_clash) => {
            let (runs, fonts) =
                (truncated(runs), [Format::new(), Format::new().set_bold().set_font_color(CLASH_COLOUR)]);
            let parts = runs.iter().map(|run| (&fonts[usize::from(run.is_clash)], run.text.as_str()));
            sheet.write_rich_string_with_format(row, column, &parts.collect_vec(), format)?
        }
        Cell::Text(runs) => sheet.write_string_with_format(row, column, joined(&truncated(runs)), format)?,
    };
    Ok(())
}

fn truncated(mut runs: Vec<Run>) -> Vec<Run> {
    if runs.iter().map(|run| run.text.encode_utf16().count()).sum::<usize>() <= MAX_CELL_UNITS {
        return runs;
    }
    let mut used = TRUNCATION_MARK.len();
    for run in &mut runs {
        run.text.retain(|c| {
            used += c.len_utf16();
            used <= MAX_CELL_UNITS
        });
    }
    runs.retain(|run| !run.text.is_empty());
    runs.push(Run { text: TRUNCATION_MARK.to_owned(), is_clash: false });
    runs
}
