//! The sheet as a workbook, ready to be filled in.

use itertools::Itertools;
use rust_xlsxwriter::{DataValidation, DocProperties, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::import::WORDS;
use super::{BY, COLUMNS, Cell, DECISION, EXPORTED, WHY, position, rows, text};
use crate::report::marking::Run;
use crate::report::{View, provenance, summary};

/// The most that a cell holds, in UTF-16 units.
const CELL_UNITS: usize = 32_767;
const CUT: &str = " … [cut: too long for a cell]";

const HEADER_FILL: u32 = 0xe3_e7_ee;
const INPUT_FILL: u32 = 0xff_f8_dc;
const CLASH_INK: u32 = 0xb4_23_2a;

pub(in crate::report) fn workbook(view: &View<'_>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    book.set_properties(&DocProperties::new().set_author("reqclash"));
    findings(book.add_worksheet().set_name("Findings")?, view)?;
    run(book.add_worksheet().set_name("Run")?, view)?;
    book.save_to_buffer()
}

fn findings(sheet: &mut Worksheet, view: &View<'_>) -> Result<(), XlsxError> {
    let header = Format::new().set_bold().set_background_color(HEADER_FILL);
    for (column, (name, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.write_string_with_format(0, column, name, &header)?;
    }
    let formats = COLUMNS.map(|(name, _)| match name {
        DECISION | BY | WHY => wrapped().set_background_color(INPUT_FILL),
        EXPORTED => Format::new(),
        _ => wrapped(),
    });
    let mut last = 0;
    for row in rows(view.report) {
        last += 1;
        for ((column, cell), format) in (0..).zip(row).zip(&formats) {
            put(sheet, (last, column), cell, format)?;
        }
    }
    let [decision, exported] = [DECISION, EXPORTED].map(|name| position(name) as u16);
    let choices = DataValidation::new().allow_list_strings(&WORDS.map(|(word, _)| word))?;
    sheet.add_data_validation(1, decision, last.max(1), decision, &choices)?;
    sheet
        .autofilter(0, 0, last, COLUMNS.len() as u16 - 1)?
        .set_column_hidden(exported)?
        .set_freeze_panes(1, 0)?;
    Ok(())
}

fn run(sheet: &mut Worksheet, view: &View<'_>) -> Result<(), XlsxError> {
    sheet.set_column_width(0, 24)?.set_column_width(1, 110)?;
    let result = [summary::headline(view.report)].into_iter().chain(summary::details(view.report)).join("\n");
    for (row, (label, value)) in (0..).zip([("Result", result)].into_iter().chain(provenance::facts(view))) {
        put(sheet, (row, 0), text(label), &wrapped().set_bold())?;
        put(sheet, (row, 1), text(value), &wrapped())?;
    }
    Ok(())
}

fn wrapped() -> Format {
    Format::new().set_text_wrap().set_align(FormatAlign::Top)
}

/// A text is stored as a string, which is never evaluated, whatever it opens with.
fn put(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    cell: Cell,
    format: &Format,
) -> Result<(), XlsxError> {
    match cell {
        Cell::Number(number) => sheet.write_number_with_format(row, column, number, format)?,
        Cell::Text(runs) if runs.iter().any(|run| run.is_clash) => {
            let (runs, fonts) =
                (fitted(runs), [Format::new(), Format::new().set_bold().set_font_color(CLASH_INK)]);
            let parts = runs.iter().map(|run| (&fonts[usize::from(run.is_clash)], run.text.as_str()));
            sheet.write_rich_string_with_format(row, column, &parts.collect_vec(), format)?
        }
        Cell::Text(runs) => {
            let text: String = fitted(runs).into_iter().map(|run| run.text).collect();
            sheet.write_string_with_format(row, column, text, format)?
        }
    };
    Ok(())
}

fn fitted(mut runs: Vec<Run>) -> Vec<Run> {
    if runs.iter().map(|run| run.text.encode_utf16().count()).sum::<usize>() <= CELL_UNITS {
        return runs;
    }
    let mut used = CUT.len();
    for run in &mut runs {
        run.text.retain(|c| {
            used += c.len_utf16();
            used <= CELL_UNITS
        });
    }
    runs.retain(|run| !run.text.is_empty());
    runs.push(Run { text: CUT.to_owned(), is_clash: false });
    runs
}
