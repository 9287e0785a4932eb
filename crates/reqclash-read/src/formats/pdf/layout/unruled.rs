//! Finds tables without borders by the alignment of their cells.
//!
//! Two columns are not made a table, since an id with text beside it reads well as a paragraph. Read that
//! way, a third column would end up in the middle of the text's sentences.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Piece;
use super::line::{self, Line};
use super::table::Table;
use crate::formats::pdf::drawing::Word;

const FEWEST_COLUMNS: usize = 3;
/// More columns than this are widely spaced words or the labels of a drawing.
const MOST_COLUMNS: usize = 24;
/// The cells of a column line up within this many points.
const ALIGNMENT: f32 = 1.5;
/// The widest step from one line of a table to the next, in ems.
const WIDEST_STEP: f32 = 4.0;

pub(super) fn find(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut pending = VecDeque::from(pieces);
    let mut found = Vec::new();
    loop {
        if let Some((edges, length)) = table_at_start(pending.make_contiguous()) {
            let lines = pending.drain(..length).filter_map(Piece::into_line);
            for (page, lines) in &lines.chunk_by(|line| line.page) {
                found.push(Piece::Table(table(lines, &edges, page)));
            }
        } else if let Some(piece) = pending.pop_front() {
            found.push(piece);
        } else {
            return found;
        }
    }
}

/// The left edges of the columns, and the number of lines.
fn table_at_start(pieces: &[Piece]) -> Option<(Vec<f32>, usize)> {
    let first = pieces.first()?.line()?;
    let edges: Vec<f32> = first.spans().map(|span| span[0].left).collect();
    if !(FEWEST_COLUMNS..=MOST_COLUMNS).contains(&edges.len()) {
        return None;
    }
    let (mut length, mut rows, mut baseline) = (0, 0, first.baseline);
    for line in pieces.iter().map_while(Piece::line) {
        let straddles =
            |word: &Word| edges.iter().any(|edge| word.left < edge - ALIGNMENT && word.right > *edge);
        let starts = |edge: &&f32| line.words.iter().any(|word| (word.left - **edge).abs() < ALIGNMENT);
        let cells = edges.iter().filter(starts).count();
        let is_outside_table = opens_row(line, &edges) && cells < 2;
        if is_outside_table
            || line.words.iter().any(straddles)
            || line.baseline - baseline > WIDEST_STEP * line.size
        {
            break;
        }
        rows += usize::from(cells >= FEWEST_COLUMNS);
        (length, baseline) = (length + 1, line.baseline);
    }
    (rows >= 2).then_some((edges, length))
}

fn column(left: f32, edges: &[f32]) -> usize {
    edges.partition_point(|&edge| edge - ALIGNMENT <= left).saturating_sub(1)
}

fn opens_row(line: &Line, edges: &[f32]) -> bool {
    column(line.left, edges) == 0
}

fn table(lines: impl Iterator<Item = Line>, edges: &[f32], page: u32) -> Table {
    let mut rows: Vec<Vec<Vec<Word>>> = Vec::new();
    for line in lines {
        if rows.is_empty() || opens_row(&line, edges) {
            rows.push(edges.iter().map(|_| Vec::new()).collect());
        }
        if let Some(row) = rows.last_mut() {
            line.words.into_iter().for_each(|word| row[column(word.left, edges)].push(word));
        }
    }
    let cells = |row: Vec<_>| row.into_iter().map(|words| line::gather(words, page)).collect();
    Table { rows: rows.into_iter().map(cells).collect() }
}
