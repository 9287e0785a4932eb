//! Finds the tables that a page's ruled lines make, and puts each word in its cell.

use itertools::Itertools;

use super::line;
use super::table::Table;
use crate::formats::pdf::drawing::{Page, Rule, Word};

/// Rules that come within this many points of each other meet.
const TOUCH_DISTANCE: f32 = 3.0;
/// Parallel rules within this many points are one double border.
const DOUBLE_BORDER: f32 = 5.0;
/// A column narrower than this many points holds no text.
const NARROWEST_COLUMN: f32 = 10.0;
/// A cell of the full width that is taller than this, in points, is a frame around the page.
const PAGE_FRAME_HEIGHT: f32 = 450.0;
/// More rules than this in one direction make a drawing.
const MOST_RULES: usize = 400;

/// Rules that are connected. Each list is sorted by position.
struct Grid {
    horizontals: Vec<Rule>,
    verticals: Vec<Rule>,
}

/// Takes the words that stand in tables off the page.
pub(super) fn take_tables(page: &mut Page) -> Vec<Table> {
    let (mut horizontals, mut verticals) = (joined(&page.horizontals), joined(&page.verticals));
    if horizontals.len().max(verticals.len()) > MOST_RULES {
        return Vec::new();
    }
    let mut tables = Vec::new();
    // From the top, so that a table inside a cell is read as that cell's text.
    while !horizontals.is_empty() {
        let grid = Grid::grow(horizontals.remove(0), &mut horizontals, &mut verticals);
        tables.extend(grid.take_table(page));
    }
    tables
}

/// Joins the borders of single cells into whole rules.
fn joined(rules: &[Rule]) -> Vec<Rule> {
    let mut rules = rules.to_vec();
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let join = |a: Rule, b: Rule| {
        if b.from <= a.to + DOUBLE_BORDER { Ok(Rule { to: a.to.max(b.to), ..a }) } else { Err((a, b)) }
    };
    let mut whole = Vec::new();
    for aligned in rules.chunk_by_mut(|a, b| b.at - a.at < TOUCH_DISTANCE / 2.0) {
        aligned.sort_by(|a, b| a.from.total_cmp(&b.from));
        whole.extend(aligned.iter().copied().coalesce(join));
    }
    whole
}

/// The height of the middle of a word's letters, which is about a third of an em above the baseline.
fn middle_height(word: &Word) -> f32 {
    word.baseline - word.size / 3.0
}

fn passes(rule: &Rule, position: f32) -> bool {
    (rule.from - TOUCH_DISTANCE..=rule.to + TOUCH_DISTANCE).contains(&position)
}

impl Grid {
    /// Takes all the rules that are connected to `seed`.
    fn grow(seed: Rule, horizontals: &mut Vec<Rule>, verticals: &mut Vec<Rule>) -> Self {
        let take_crossing = |rules: &mut Vec<Rule>, across: &[Rule]| -> Vec<Rule> {
            let crosses =
                |rule: &mut Rule| across.iter().any(|other| passes(rule, other.at) && passes(other, rule.at));
            rules.extract_if(.., crosses).collect()
        };
        let mut grid = Self { horizontals: Vec::new(), verticals: Vec::new() };
        let mut found = vec![seed];
        while !found.is_empty() {
            let crossing = take_crossing(verticals, &found);
            grid.horizontals.append(&mut found);
            found = take_crossing(horizontals, &crossing);
            grid.verticals.extend(crossing);
        }
        for rules in [&mut grid.horizontals, &mut grid.verticals] {
            rules.sort_by(|a, b| a.at.total_cmp(&b.at));
        }
        grid
    }

    fn take_table(&self, page: &mut Page) -> Option<Table> {
        let (xs, ys) = (
            edges(&self.verticals, &self.horizontals, NARROWEST_COLUMN),
            edges(&self.horizontals, &self.verticals, DOUBLE_BORDER),
        );
        let (&[left, _, .., right], &[top, .., bottom]) = (xs.as_slice(), ys.as_slice()) else { return None };
        let is_frame = |(&above, &below): (&f32, &f32)| {
            let mut inner = self
                .verticals
                .iter()
                .filter(|rule| (left + DOUBLE_BORDER..right - DOUBLE_BORDER).contains(&rule.at));
            below - above > PAGE_FRAME_HEIGHT && !inner.any(|rule| passes(rule, above.midpoint(below)))
        };
        if ys.iter().tuple_windows().any(is_frame) {
            return None;
        }

        let centre = |word: &Word| (word.left.midpoint(word.right), middle_height(word));
        let is_inside = |(x, y)| (left..right).contains(&x) && (top..bottom).contains(&y);
        let by_row = page.words.extract_if(.., |word| is_inside(centre(word))).into_group_map_by(|word| {
            // A cell that spans rows counts in its first.
            let (x, y) = centre(word);
            let above =
                self.horizontals.iter().rfind(|rule| rule.at <= y && (rule.from..=rule.to).contains(&x));
            above.map_or(0, |rule| band(&ys, rule.at))
        });
        let rows = by_row.into_iter().sorted_by_key(|&(row, _)| row).map(|(_, words)| {
            let starts = self.cell_starts(&xs, &words);
            let mut cells: Vec<Vec<Word>> = xs.iter().skip(1).map(|_| Vec::new()).collect();
            for word in words {
                cells[band(&xs, starts[band(&starts, centre(&word).0)])].push(word);
            }
            cells.into_iter().map(|words| line::gather(words, page.number)).collect()
        });
        let table = Table { rows: rows.collect() }.with_header_apart();
        (!table.rows.is_empty()).then_some(table)
    }

    /// The edges at which a row's cells start. Some styles rule only every other row, so a border
    /// that is left out merges two cells only if text runs across it.
    fn cell_starts(&self, xs: &[f32], row: &[Word]) -> Vec<f32> {
        let is_ruled = |x: f32, y| {
            self.verticals.iter().any(|rule| (rule.at - x).abs() < NARROWEST_COLUMN && passes(rule, y))
        };
        let runs_across = |x: f32, word: &Word| {
            word.left - TOUCH_DISTANCE < x
                && x < word.right + TOUCH_DISTANCE / 2.0
                && !is_ruled(x, middle_height(word))
        };
        let starts = xs.iter().dropping_back(1).enumerate();
        starts
            .filter(|&(column, &x)| column == 0 || !row.iter().any(|word| runs_across(x, word)))
            .map(|(_, &x)| x)
            .collect()
    }
}

/// Where the bands between `rules` begin and end. The rules `across` reach to the outermost edges,
/// which may have no border.
fn edges(rules: &[Rule], across: &[Rule], narrowest: f32) -> Vec<f32> {
    let ends = across.iter().flat_map(|rule| [rule.from, rule.to]).minmax().into_option();
    let all = rules.iter().map(|rule| rule.at).chain(ends.into_iter().flat_map(<[f32; 2]>::from));
    all.sorted_by(f32::total_cmp).dedup_by(|a, b| (b - a).abs() < narrowest).collect()
}

fn band(edges: &[f32], position: f32) -> usize {
    edges.partition_point(|&edge| edge <= position).saturating_sub(1)
}
