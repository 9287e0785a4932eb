//! The four ways to write a table in reStructuredText.

use itertools::Itertools;

use super::Line;
use crate::Place;
use crate::formats::delimited;
use crate::table::Row;
use crate::text::markup;

/// The rows of the grid table or the simple table that `lines` start with, and the number of its lines.
pub(super) fn drawn(lines: &[Line]) -> Option<(Vec<Row>, usize)> {
    let top = lines.first()?;
    let consists_of = |line: &Line, characters: &str| {
        !line.text.is_empty() && line.text.chars().all(|c| characters.contains(c))
    };
    let is_grid = top.text.starts_with("+-") && consists_of(top, "+-");
    let is_simple = top.text.contains(" =") && consists_of(top, "= ");
    if !is_grid && !is_simple {
        return None;
    }
    let is_border = |line: &Line| consists_of(line, "+-= ");
    let length = if is_grid {
        lines.iter().take_while(|line| line.text.starts_with(['+', '|'])).count()
    } else {
        let is_last =
            |at: &usize| is_border(&lines[*at]) && lines.get(at + 1).is_none_or(|next| next.text.is_empty());
        (1..lines.len()).find(is_last)? + 1
    };
    let columns = [' '].into_iter().chain(top.raw.chars()).tuple_windows();
    let edges = columns
        .positions(|(before, c)| if is_grid { c == '+' } else { before != '=' && c == '=' })
        .collect_vec();

    let (mut rows, mut is_open) = (Vec::<Row>::new(), false);
    for line in lines[..length].iter().filter(|line| !line.text.is_empty()) {
        let characters = line.raw.chars().collect_vec();
        let ends = edges.iter().skip(1).copied().chain([usize::MAX]);
        let cell =
            |(&start, end): (&usize, usize)| -> String { characters.iter().take(end).skip(start).collect() };
        let cells = edges
            .iter()
            .zip(ends)
            .map(cell)
            .map(|cell| cell.trim_start_matches('|').trim().to_owned())
            .collect_vec();
        match rows.last_mut() {
            _ if is_border(line) => {}
            Some(row) if is_open && (is_grid || cells[0].is_empty()) => {
                row.cells.iter_mut().zip(cells).for_each(|(cell, more)| cell.extend(["\n", &more]));
            }
            _ => rows.push(Row { place: line.place(), cells }),
        }
        is_open = !is_border(line);
    }
    Some((rows, length))
}

/// A `list-table`: a list of rows, each of which is a list of cells.
pub(super) fn listed(content: &[Line]) -> Vec<Row> {
    let mut rows = Vec::<Row>::new();
    let mut lines = content.iter().skip_while(|line| line.text.is_empty()).peekable();
    let row_indent = lines.peek().map_or(0, |line| line.indent);
    let mut cell_indent = 0;
    for line in lines {
        let mut text = line.text;
        if let Some(rest) = text.strip_prefix(['*', '-']).filter(|_| line.indent == row_indent) {
            rows.push(Row { place: line.place(), cells: Vec::new() });
            (text, cell_indent) = (rest.trim_start(), row_indent + 1 + markup::indent(rest));
        }
        let Some(Row { cells, .. }) = rows.last_mut() else { continue };
        match (text.strip_prefix(['*', '-']).filter(|_| line.indent <= cell_indent), cells.last_mut()) {
            (Some(start), _) => cells.push(start.to_owned()),
            (None, Some(cell)) => cell.extend(["\n", text]),
            (None, None) => {}
        }
    }
    rows
}

/// A `csv-table`, whose header may be among the options at the start of its `body`.
pub(super) fn delimited(body: &[Line], content: &[Line]) -> Vec<Row> {
    let header = body
        .iter()
        .find_map(|line| Some((line.number, markup::option(line.text).filter(|it| it.0 == "header")?.1)));
    let lines = header.into_iter().chain(content.iter().map(|line| (line.number, line.text))).collect_vec();
    let rows = delimited::comma_separated(&lines.iter().map(|(_, text)| text).join("\n"));
    let place = |row: &Row| {
        Place::Line(row.place.line().and_then(|line| lines.get(line as usize - 1)).map_or(0, |it| it.0))
    };
    rows.map(|row| Row { place: place(&row), ..row }).collect()
}
