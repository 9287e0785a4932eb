//! XLSX, XLSB, XLS and ODS: each sheet is a table, and those that hold requirements are read.

mod excel;
mod ods;
mod pattern;
mod sheet;
mod value;

use crate::archive::Archive;
use crate::draft::Draft;
use crate::{Options, Place, Problem, decode, delimited, normalize, table};
use excel::Excel;
use sheet::{Allowance, Sheet};

const FORMAT: &str = "spreadsheet";

/// A sheet as the workbook lists it.
struct Tab {
    name: String,
    is_hidden: bool,
}

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Draft, Problem> {
    let mut book = if bytes.starts_with(b"PK") {
        let mut archive = Archive::open(bytes, FORMAT)?;
        if let Some(content) = ods::content(&mut archive)? {
            let tree = ods::parse(&content)?;
            let (tabs, tables): (Vec<_>, Vec<_>) = ods::tables(&tree).into_iter().unzip();
            return read_sheets(&tabs, |index, sheet| ods::fill(sheet, tables[index]), options);
        }
        Excel::zipped(bytes, archive)?
    } else {
        // Many tools export delimited text under the name `.xls`, since Excel opens it all the same.
        match decode::text(bytes) {
            Ok(text) => return table::read(&delimited::parse(&text, options)?, options),
            Err(Problem::Empty) => return Err(Problem::Empty),
            Err(_) => Excel::legacy(bytes)?,
        }
    };
    let tabs = book.tabs();
    read_sheets(&tabs, |index, sheet| book.fill(sheet, &tabs[index].name), options)
}

/// `fill` puts the cells of the tab at an index into a sheet.
fn read_sheets(
    tabs: &[Tab],
    mut fill: impl FnMut(usize, &mut Sheet) -> Result<(), Problem>,
    options: &Options,
) -> Result<Draft, Problem> {
    let chosen: Vec<_> = options.sheets.iter().map(|wanted| find(tabs, wanted)).collect::<Result<_, _>>()?;
    let mut allowance = Allowance::default();
    let mut grids = Vec::new();
    let mut unread = Draft::default();
    for (index, tab) in tabs.iter().enumerate() {
        let name = normalize::text(&tab.name);
        let why = if chosen.is_empty() && tab.is_hidden {
            "hidden sheet"
        } else if !chosen.is_empty() && !chosen.contains(&index) {
            "sheet not chosen"
        } else {
            let mut sheet = Sheet::new(&mut allowance);
            fill(index, &mut sheet)?;
            grids.extend(sheet.into_grid(&name)?);
            continue;
        };
        unread.skip(Place::Row { sheet: name.to_string(), row: 1 }, why, &name);
    }

    let mut draft = table::several::read(&grids, "sheet", !chosen.is_empty(), options)?;
    if draft.entries.is_empty() && (grids.len() != 1 || !unread.skipped.is_empty()) {
        let why =
            format!("no sheet that was read holds any; choose with --sheet from {}", list(tabs).join(", "));
        return Err(Problem::NoSpecification { why });
    }
    for entry in &mut draft.entries {
        if let Place::Row { sheet, .. } = &entry.place {
            entry.attributes.push(("Sheet".to_owned(), sheet.clone()));
        }
    }
    draft.append(unread);
    draft.skipped.sort_by_cached_key(|skipped| match &skipped.place {
        Place::Row { sheet, .. } => tabs.iter().position(|tab| normalize::text(&tab.name) == *sheet),
        _ => None,
    });
    Ok(draft)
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
