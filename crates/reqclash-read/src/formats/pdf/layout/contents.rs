//! Tables of contents and lists of figures: lines that end in a page number.

use std::mem;

use itertools::Itertools;

use super::Piece;
use super::line::{Line, is_roman};
use crate::text::wording;

/// The fewest dots that lead to a page number.
const FEWEST_LEADER_DOTS: usize = 4;
/// A table of contents ends after more lines than this without a page number. An entry may wrap over fewer.
const MOST_LINES_BETWEEN_ENTRIES: usize = 2;
const TITLES: &[&str] = &["contents", "table of contents", "list of figures", "list of tables"];

pub(super) fn remove(pages: &mut [Vec<Piece>]) -> Vec<Piece> {
    let mut removed = Vec::new();
    let mut is_open = false;
    for page in pages {
        let mut entries = Vec::new();
        let mut lines_since_entry = 0;
        for line in page.iter().map(Piece::line) {
            let is_entry = line.is_some_and(|line| {
                wording::is_one_of(&line.text, TITLES)
                    || has_leader(line)
                    || (is_open && has_page_column(line))
            });
            lines_since_entry = if is_entry { 0 } else { lines_since_entry + 1 };
            is_open = is_entry || (is_open && lines_since_entry <= MOST_LINES_BETWEEN_ENTRIES);
            entries.push(is_entry);
        }
        for (index, piece) in mem::take(page).into_iter().enumerate() {
            let is_wrapped_entry = index > 0 && entries[index - 1] && entries.get(index + 1) == Some(&true);
            if entries[index] || is_wrapped_entry { removed.push(piece) } else { page.push(piece) }
        }
    }
    removed
}

fn is_page(word: &str) -> bool {
    let number = word.rsplit('-').next().unwrap_or(word);
    number.parse::<u16>().is_ok() || is_roman(number)
}

fn has_leader(line: &Line) -> bool {
    let is_dot = |c: char| ".…·_".contains(c);
    let text: String = line.text.split(' ').collect();
    text.rsplit_once(is_dot).is_some_and(|(title, page)| {
        is_page(page) && title.chars().rev().take_while(|&c| is_dot(c)).count() + 1 >= FEWEST_LEADER_DOTS
    })
}

fn has_page_column(line: &Line) -> bool {
    matches!(line.spans().collect_vec().as_slice(), [_, .., [page]] if is_page(&page.text))
}
