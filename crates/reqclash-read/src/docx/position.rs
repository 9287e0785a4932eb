//! Says where a paragraph is. The file has no pages, so a person finds the heading and counts from there.

use crate::Place;

/// How much of a heading without a number is quoted, in characters.
const EXCERPT: usize = 40;

#[derive(Default)]
pub(super) struct Position {
    section: Option<String>,
    paragraphs: usize,
    tables: usize,
}

impl Position {
    pub(super) fn heading(&mut self, number: Option<&str>, title: &str) -> Place {
        let section = match number {
            Some(number) if number.contains(' ') => number.to_owned(),
            Some(number) => format!("section {number}"),
            None => format!("section \"{}\"", title.chars().take(EXCERPT).collect::<String>().trim_end()),
        };
        *self = Self { section: Some(section.clone()), ..Self::default() };
        Place::Named(section)
    }

    pub(super) fn paragraph(&mut self) -> Place {
        self.paragraphs += 1;
        self.named(format!("paragraph {}", self.paragraphs))
    }

    /// For what a reader would not count, since it does not show.
    pub(super) fn between_paragraphs(&self) -> Place {
        match self.paragraphs {
            0 => self.named("at the start".to_owned()),
            count => self.named(format!("after paragraph {count}")),
        }
    }

    pub(super) fn table(&mut self) -> Place {
        self.tables += 1;
        self.named(format!("table {}", self.tables))
    }

    fn named(&self, part: String) -> Place {
        Place::Named(match &self.section {
            Some(section) => format!("{section}, {part}"),
            None => part,
        })
    }
}
