//! XLSX, XLSB, XLS and ODS: each sheet is a table, and those that hold requirements are read.

mod excel;
mod ods;
mod sheet;
mod struck;
mod value;

use super::detect::COMPOUND_FILE_SIGNATURE;
use crate::parsed::Parsed;
use crate::syntax::archive::Archive;
use crate::table::{self, Row};
use crate::text::normalize;
use crate::{Options, Place, Problem, SkipKind};
use excel::Excel;
use sheet::{CellBudget, Sheet};

const FORMAT: &str = "spreadsheet";

/// A sheet as the workbook lists it.
struct Tab {
    name: String,
    is_hidden: bool,
}

/// Puts the cells of the tab at an index into a sheet.
type Fill<'a> = &'a mut dyn FnMut(usize, &mut Sheet) -> Result<(), Problem>;

pub(crate) fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK") || bytes.starts_with(COMPOUND_FILE_SIGNATURE)
}

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Parsed, Problem> {
    let is_xlsx = bytes.starts_with(b"PK")
        && Archive::open(bytes, FORMAT)?.names().iter().any(|it| it.ends_with("workbook.xml"));
    let copy = if is_xlsx { struck::with_runs_set_off(bytes)? } else { None };
    open(copy.as_deref().unwrap_or(bytes), true, |tabs, fill| read_sheets(tabs, fill, options))
}

/// The rows of each sheet, whatever they hold.
pub(crate) fn rows(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Problem> {
    open(bytes, false, |tabs, fill| {
        let mut budget = CellBudget::default();
        let rows = |(index, tab): (usize, &Tab)| {
            let mut sheet = Sheet::new(&mut budget);
            fill(index, &mut sheet)?;
            Ok(sheet.into_grid(&tab.name)?.map(|grid| grid.rows).unwrap_or_default())
        };
        tabs.iter().enumerate().map(rows).collect()
    })
}

fn open<T>(
    bytes: &[u8],
    marks_struck: bool,
    take: impl FnOnce(&[Tab], Fill<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let mut book = if bytes.starts_with(b"PK") {
        let mut archive = Archive::open(bytes, FORMAT)?;
        if let Some(content) = ods::content(&mut archive)? {
            let tree = ods::parse(&content)?;
            let (tabs, tables): (Vec<_>, Vec<_>) = ods::tables(&tree).into_iter().unzip();
            let struck = if marks_struck { ods::struck_styles(&tree) } else { Default::default() };
            return take(&tabs, &mut |index, sheet| ods::fill(sheet, tables[index], &struck));
        }
        Excel::zipped(bytes, archive)?
    } else {
        Excel::legacy(bytes)?
    };
    let tabs = book.tabs();
    take(&tabs, &mut |index, sheet| book.fill(sheet, &tabs[index].name, marks_struck))
}

fn read_sheets(tabs: &[Tab], fill: Fill<'_>, options: &Options) -> Result<Parsed, Problem> {
    let chosen: Vec<_> = options.sheets.iter().map(|wanted| find(tabs, wanted)).collect::<Result<_, _>>()?;
    let mut budget = CellBudget::default();
    let mut grids = Vec::new();
    let mut unread = Parsed::default();
    for (index, tab) in tabs.iter().enumerate() {
        let name = normalize::text(&tab.name);
        let why = if chosen.is_empty() && tab.is_hidden {
            "hidden sheet"
        } else if !chosen.is_empty() && !chosen.contains(&index) {
            "sheet not chosen"
        } else {
            let mut sheet = Sheet::new(&mut budget);
            fill(index, &mut sheet)?;
            grids.extend(sheet.into_grid(&name)?);
            continue;
        };
        // Its texts tell a decision's requirement that was hidden from one that was removed.
        let mut own_budget = CellBudget::default();
        let mut sheet = Sheet::new(&mut own_budget);
        match fill(index, &mut sheet).ok().and_then(|()| sheet.into_grid(&name).ok()?) {
            Some(grid) => grid.skip(&mut unread, SkipKind::NotChosen, why),
            None => unread.skip(Place::Row { sheet: name.to_string(), row: 1 }, why, &name),
        }
    }

    if grids.first().is_some_and(|grid| grid.rows.iter().any(Row::is_findings_header)) {
        return Err(Problem::OwnOutput);
    }
    let mut parsed = table::read_grids(&grids, "sheet", !chosen.is_empty(), options)?;
    if parsed.entries.is_empty()
        && !parsed.skipped.iter().any(|it| it.kind.is_unread())
        && (grids.len() != 1 || !unread.skipped.is_empty())
    {
        return Err(Problem::NoRequirementInSheets { sheets: list(tabs) });
    }
    for entry in &mut parsed.entries {
        if let Place::Row { sheet, .. } = &entry.place {
            entry.attributes.push(("Sheet".to_owned(), sheet.clone()));
        }
    }
    parsed.append(unread);
    parsed.skipped.sort_by_cached_key(|skipped| match &skipped.place {
        Place::Row { sheet, .. } => tabs.iter().position(|tab| normalize::text(&tab.name) == *sheet),
        _ => None,
    });
    Ok(parsed)
}

/// The index of the sheet that the user named or numbered.
fn find(tabs: &[Tab], wanted: &str) -> Result<usize, Problem> {
    let named =
        tabs.iter().position(|tab| table::same_name(&normalize::text(&tab.name), &normalize::text(wanted)));
    let numbered = || wanted.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < tabs.len());
    named
        .or_else(numbered)
        .ok_or_else(|| Problem::UnknownSheet { wanted: wanted.to_owned(), sheets: list(tabs) })
}

fn list(tabs: &[Tab]) -> Vec<String> {
    let describe = |(tab, number): (&Tab, usize)| {
        format!("{number} {:?}{}", tab.name, if tab.is_hidden { " (hidden)" } else { "" })
    };
    tabs.iter().zip(1..).map(describe).collect()
}
