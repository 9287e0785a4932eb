//! Reads a page of two columns down the first and then down the second.

use itertools::Itertools;

use super::Piece;
use super::line::{self, Line};

/// A column has at least this many lines, of at least this many words, that nearly fill its width.
const FEWEST_LINES: usize = 3;
const FEWEST_WORDS: usize = 4;
const FILLED: f32 = 0.7;
/// In ems, on either side of the gutter's middle.
const CLEARANCE: f32 = 0.4;

/// Stretches of the full width may stand above, between and below the columns.
pub(super) fn in_reading_order(pieces: Vec<Piece>) -> Vec<Piece> {
    let lines = pieces.iter().filter_map(Piece::line).collect_vec();
    let Some((left, right)) = lines.iter().flat_map(|line| [line.left, line.right]).minmax().into_option()
    else {
        return pieces;
    };
    // From the middle outwards, so that of equally clear places the most central wins.
    let places = (0..=24_i8)
        .flat_map(|step| [step, -step])
        .map(|step| left + (right - left) * (0.5 + f32::from(step) / 200.0));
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
