//! Accounts for every row of a table whose header and columns are known.

use super::Row;
use super::grid::{Mark, Marks};
use super::header::Header;
use super::heading::{self, Headings};
use super::layout::Layout;
use super::standing::Standing;
use crate::draft::{Draft, Entry};
use crate::reqif::xhtml;
use crate::wording::is_requirement;
use crate::{Options, Problem};

/// `delimiter` is given where a cell may have been split by mistake.
pub(super) fn read(
    header: &Header,
    delimiter: Option<char>,
    marks: &Marks,
    options: &Options,
) -> Result<Draft, Problem> {
    let mut draft = Draft::default();
    for row in header.above {
        draft.skip(row.place.clone(), "title above the table", &row.summary());
    }
    if let Some(row) = header.row.filter(|_| header.is_guess) {
        draft.skip(row.place.clone(), "taken for the header", &row.summary());
    }
    if header.body.is_empty() {
        return Ok(draft);
    }

    let layout = Layout::find(header.row, header.body, marks, delimiter.is_some(), options)?;
    let headings = Headings::new(&layout, header.body);
    let names: Vec<_> = header.row.iter().flat_map(|row| row.filled()).collect();
    let first = header.above.len() + usize::from(header.row.is_some());
    let mut section = None;
    let mut sharing_id = 0;
    for (index, row) in header.body.iter().enumerate() {
        let is_marked = |column, mark| marks.get(&(first + index, column)) == Some(&mark);
        let mut skip = |why| draft.skip(row.place.clone(), why, &row.summary());
        if row.filled().eq(names.iter().copied()) {
            skip("repeats the header");
            continue;
        }
        if layout.id.into_iter().chain([layout.text]).any(|column| is_marked(column, Mark::Uncomputed)) {
            return Err(Problem::UncomputedFormula { place: row.place.clone() });
        }
        if !layout.id.is_some_and(|column| is_marked(column, Mark::Merged)) {
            sharing_id = 0;
        }

        let text = text_of(row, &layout, delimiter)?.and_then(without_html);
        let markers = (0..row.cells.len()).filter_map(|c| Some(((*layout.markers.get(c)?)?, row.cell(c)?)));
        let standing = Standing::marked(markers, text.as_deref().unwrap_or_default());
        let heading = match standing {
            Some(Standing::Heading) => name_of(row, &layout),
            Some(Standing::Informative) if text.is_none() => name_of(row, &layout),
            Some(_) => None,
            None => headings.opened_by(row, header.body.get(index + 1)),
        };
        match (text, standing) {
            _ if is_marked(layout.text, Mark::Merged) => skip("shares the merged text above"),
            _ if heading.is_some() => {
                section = heading;
                skip("heading");
            }
            (_, Some(standing)) => skip(standing.reason()),
            (None, _) => skip("row without text"),
            (Some(text), _) if is_error(&text) => skip("a formula's error in place of the text"),
            (Some(text), _) => {
                let mut entry = entry(row, &text, &layout);
                entry.section = entry.section.or_else(|| section.map(str::to_owned));
                sharing_id += 1;
                if sharing_id > 1 {
                    entry.id = entry.id.map(|id| format!("{id} ({sharing_id})"));
                }
                draft.entries.push(entry);
            }
        }
    }
    Ok(draft)
}

fn entry(row: &Row, text: &str, layout: &Layout) -> Entry {
    let cell = |column: Option<usize>| row.cell(column?).filter(|cell| !is_error(cell)).map(str::to_owned);
    let present = |columns: &[usize]| -> Vec<String> {
        columns.iter().take_while(|&&c| c < row.cells.len()).filter_map(|&c| cell(Some(c))).collect()
    };
    let others = layout.names.iter().enumerate().take(row.cells.len()).filter(|&(c, _)| c != layout.text);
    let parents = present(&layout.parents);
    let parents = parents.iter().flat_map(|cell| cell.lines()).map(|link| match layout.has_stamped_links {
        true => link.split_once(':').map_or(link, |(id, _stamp)| id),
        false => link,
    });
    Entry {
        id: cell(layout.id),
        aliases: present(&layout.aliases),
        title: cell(layout.title),
        section: cell(layout.section),
        parent: Some(parents.collect::<Vec<_>>().join(", ")).filter(|parents| !parents.is_empty()),
        attributes: others.filter_map(|(c, name)| Some((name.clone(), row.cell(c)?.to_owned()))).collect(),
        ..Entry::new(row.place.clone(), text)
    }
}

/// What a row that is known to be a heading calls its section.
fn name_of<'a>(row: &'a Row, layout: &Layout) -> Option<&'a str> {
    let cell = |column: Option<usize>| row.cell(column?).filter(|name| heading::fits(name));
    cell(layout.title).or_else(|| cell(Some(layout.text))).or_else(|| cell(layout.section))
}

/// A row wider than the table has an unquoted delimiter in some cell. If the text is the last
/// column the pieces are joined again; otherwise there is no telling where the text ends.
fn text_of(row: &Row, layout: &Layout, delimiter: Option<char>) -> Result<Option<String>, Problem> {
    let (cells, columns) = (row.width(), layout.names.len());
    match delimiter.filter(|_| cells > columns) {
        None => {
            let stand_ins = layout.stand_ins.iter().take_while(|&&column| column < cells);
            let stand_in =
                || stand_ins.filter_map(|&column| row.cell(column)).find(|cell| is_requirement(cell));
            Ok(row.cell(layout.text).or_else(stand_in).map(str::to_owned))
        }
        Some(delimiter) if layout.text + 1 == columns => {
            Ok(Some(row.cells[layout.text..cells].join(&delimiter.to_string()).trim().to_owned()))
        }
        Some(delimiter) => Err(Problem::SurplusCells { place: row.place.clone(), cells, columns, delimiter }),
    }
}

/// Trackers such as Azure DevOps export a description as HTML.
fn without_html(text: String) -> Option<String> {
    Some(if text.starts_with('<') { xhtml::from_string(&text) } else { text }).filter(|text| !text.is_empty())
}

/// What a spreadsheet shows, and exports, for a formula that failed: `#REF!`, `#NAME?`, `#N/A`.
fn is_error(cell: &str) -> bool {
    let is_code = cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(' ');
    is_code || cell == "#N/A"
}
