//! A table as HTML.

use itertools::Itertools;
use maud::{Markup, Render, html};

use super::number;
use crate::output::table::{Cell, Column, Table};

impl Render for Table {
    fn render(&self) -> Markup {
        let is_blank = |column: &Column| column.cells.iter().all(|cell| *cell == Cell::text(""));
        let is_text = |column: &Column| matches!(column.cells.first(), Some(Cell::Text(_)));
        let shown = self
            .columns
            .iter()
            .filter(|it| !is_blank(it))
            .filter_map(|it| Some((it.title?, it)))
            .collect_vec();
        html! {
            div.scrolls { table {
                thead { tr { @for (title, column) in &shown { th.text[is_text(column)] scope="col" { (title) } } } }
                tbody {
                    @for row in 0..self.rows {
                        tr { @for (_, column) in &shown { td.text[is_text(column)] { (column.cells[row].for_page()) (column.cells[row].interval()) } } }
                    }
                }
            } }
        }
    }
}

impl Cell {
    fn interval(&self) -> Markup {
        let Self::Estimate(value, ends) = self else { return html! {} };
        let [low, high] =
            ends.map(if matches!(**value, Self::Score(_)) { number::score } else { number::amount });
        html! { small.interval { (low) "–" (high) } }
    }

    fn for_page(&self) -> String {
        let known = match *self {
            Self::Text(ref text) => Some(text.clone()),
            Self::Count(count) => Some(number::count(count)),
            Self::Estimate(ref value, _) => Some(value.for_page()),
            Self::Score(value) => value.map(number::score),
            Self::Share(value) => value.map(number::share),
            Self::Amount(value) => value.map(number::amount),
        };
        known.unwrap_or_else(|| number::UNKNOWN.to_owned())
    }
}
