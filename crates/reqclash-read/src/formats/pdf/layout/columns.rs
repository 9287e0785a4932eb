//! Reads a page of two columns down the first and then down the second.

use itertools::Itertools;

use super::Piece;
use super::line::{self, Line};

/// A column of running text has at least this many full lines.
const FEWEST_LINES: usize = 3;
/// A full line has at least this many words, where a cell of a table often has fewer.
const FEWEST_WORDS: usize = 4;
/// A full line covers more than this share of its column's width.
const FILLED: f32 = 0.7;
/// A gutter is clear for this many ems on either side of its middle, which is wider than a space.
const CLEARANCE: f32 = 0.4;
/// The search for the gutter divides the width of the text into this many steps.
const STEPS_PER_WIDTH: f32 = 200.0;
/// The gutter is at most this many steps from the middle, since columns are about equally wide.
const MOST_STEPS: i8 = 24;

/// Stretches of the full width may stand above, between and below the columns.
pub(super) fn in_reading_order(pieces: Vec<Piece>) -> Vec<Piece> {
    let lines = pieces.iter().filter_map(Piece::line).collect_vec();
    let Some((left, right)) = lines.iter().flat_map(|line| [line.left, line.right]).minmax().into_option()
    else {
        return pieces;
    };
    // From the middle outwards, so that of equally clear places the most central wins.
    let places = (0..=MOST_STEPS)
        .flat_map(|step| [step, -step])
        .map(|step| left + (right - left) * (0.5 + f32::from(step) / STEPS_PER_WIDTH));
    let gutter = places.min_by_key(|&x| lines.iter().filter(|line| crosses(line, x)).count()).unwrap_or(left);

    let mut ordered = Vec::new();
    for (is_clear, run) in
        &pieces.into_iter().chunk_by(|piece| piece.line().is_some_and(|line| !crosses(line, gutter)))
    {
        let run = run.collect_vec();
        if is_clear && is_column(&run, left, gutter) && is_column(&run, gutter, right) {
            ordered.extend(split(run, gutter));
        } else {
            ordered.extend(run);
        }
    }
    ordered
}

fn crosses(line: &Line, x: f32) -> bool {
    let clearance = CLEARANCE * line.size;
    line.words.iter().any(|word| word.left < x + clearance && word.right > x - clearance)
}

/// Whether running text stands between two edges, rather than the cells of a table.
fn is_column(run: &[Piece], left: f32, right: f32) -> bool {
    let is_full = |line: &&Line| {
        line.spans().any(|span| {
            let words = span.iter().filter(|word| (left..right).contains(&word.left)).collect_vec();
            words.len() >= FEWEST_WORDS
                && words[words.len() - 1].right - words[0].left > FILLED * (right - left)
        })
    };
    run.iter().filter_map(Piece::line).filter(is_full).count() >= FEWEST_LINES
}

fn split(run: Vec<Piece>, gutter: f32) -> impl Iterator<Item = Piece> {
    let page = run.iter().find_map(Piece::line).map_or(0, |line| line.page);
    let words = run.into_iter().filter_map(Piece::into_line).flat_map(|line| line.words);
    let (first, second) = words.partition(|word| word.left < gutter);
    [first, second].into_iter().flat_map(move |words| line::gather(words, page)).map(Piece::Line)
}
