//! Excel's three formats, through calamine. Cells are taken one by one where it can give them so,
//! since its ranges allocate every empty cell between the first and the last.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsb, Xlsx};

use super::sheet::Sheet;
use super::value::{self, NumberFormat};
use super::{FORMAT, Tab, struck};
use crate::syntax::archive::Archive;
use crate::{Limit, Problem, limit};

pub(super) enum Excel<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    Xlsb(Box<Xlsb<Cursor<&'a [u8]>>>),
    Xls(Box<Xls<Cursor<&'a [u8]>>>),
}

impl<'a> Excel<'a> {
    pub(super) fn zipped(bytes: &'a [u8], mut archive: Archive) -> Result<Self, Problem> {
        // calamine would unpack any amount.
        archive.verify()?;
        let is_binary = archive.names().iter().any(|name| name.to_lowercase().ends_with("workbook.bin"));
        Ok(match is_binary {
            true => Self::Xlsb(Xlsb::new(Cursor::new(bytes)).map_err(damaged)?.into()),
            false => Self::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?.into()),
        })
    }

    pub(super) fn legacy(bytes: &'a [u8]) -> Result<Self, Problem> {
        let mut options = XlsOptions::default();
        options.max_cells = limit::CELLS;
        match Xls::new_with_options(Cursor::new(bytes), options) {
            Ok(book) => Ok(Self::Xls(book.into())),
            Err(XlsError::Password) => Err(Problem::Protected),
            Err(XlsError::CellLimitExceeded { .. }) => Err(Limit::Cells.into()),
            Err(error) => Err(damaged(error)),
        }
    }

    pub(super) fn tabs(&self) -> Vec<Tab> {
        let tab = |sheet: &calamine::Sheet| Tab {
            name: sheet.name.clone(),
            is_hidden: sheet.visible != SheetVisible::Visible,
        };
        self.sheets().iter().map(tab).collect()
    }

    pub(super) fn fill(&mut self, sheet: &mut Sheet, name: &str, marks_struck: bool) -> Result<(), Problem> {
        // A chart has a tab too, but no cells.
        if self.sheets().iter().any(|sheet| sheet.name == name && sheet.typ != SheetType::WorkSheet) {
            return Ok(());
        }
        let merges = match self {
            Self::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
                    match cell.value {
                        DataRef::Empty if cell.formula.is_some() => sheet.put_uncomputed(cell.pos)?,
                        value => sheet.put(cell.pos, &struck::cell(&value::text(&value.into()), false))?,
                    }
                }
                drop(cells);
                apply_styles(book, sheet, name, marks_struck)?;
                book.merge_cells_by_sheet_name(name).map_err(damaged)?
            }
            Self::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    sheet.put(cell.get_position(), &value::text(&cell.get_value().clone().into()))?;
                }
                drop(cells);
                book.merge_cells_by_sheet_name(name).map_err(damaged)?
            }
            Self::Xls(book) => {
                let range = book.worksheet_range(name).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    sheet.put((top + row as u32, left + column as u32), &value::text(value))?;
                }
                book.merge_cells_by_sheet_name(name).map_err(damaged)?
            }
        };
        merges.into_iter().for_each(|range| sheet.merge(range.start, range.end.0));
        Ok(())
    }

    fn sheets(&self) -> &[calamine::Sheet] {
        match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Xlsb(book) => book.sheets_metadata(),
            Self::Xls(book) => book.sheets_metadata(),
        }
    }
}

/// A second pass, since calamine gives a cell either with its formula or with its style.
fn apply_styles(
    book: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &mut Sheet,
    name: &str,
    marks_struck: bool,
) -> Result<(), Problem> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let effect = |style: &calamine::Style| {
        let is_struck = marks_struck && style.font.as_ref().is_some_and(calamine::Font::has_strikethrough);
        (style.number_format.as_ref().and_then(|format| NumberFormat::parse(&format.format_code)), is_struck)
    };
    let effects: Vec<_> = cells.styles().iter().map(effect).collect();
    if effects.iter().all(|effect| matches!(effect, (None, false))) {
        return Ok(());
    }
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let Some((number_format, is_struck)) = effects.get(style) else { continue };
        let shown = match (cell.get_value(), number_format) {
            (&DataRef::Float(value), Some(number_format)) => number_format.show(value),
            _ => None,
        };
        if let Some(text) = shown.or_else(|| is_struck.then(|| value::text(&cell.get_value().clone().into())))
        {
            sheet.put(cell.get_position(), &struck::cell(&text, *is_struck))?;
        }
    }
    Ok(())
}

fn damaged(error: impl ToString) -> Problem {
    Problem::damaged(FORMAT, error)
}
