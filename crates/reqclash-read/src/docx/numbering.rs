//! Automatic numbers are not in the file: Word counts them out as it shows the text, and so must we.
//!
//! A paragraph names a *list*, which is a *scheme* of nine levels with some of them overridden.
//! Lists of one scheme share its counters, so that one goes on from another unless it says to restart.

use std::collections::HashMap;

use super::element::Element;
use super::numeral::Numeral;
use super::style::Layout;
use crate::normalize;

const LEVELS: usize = 9;

/// In characters; a pattern is copied for every paragraph of its list.
const LONGEST_PATTERN: usize = 100;

type Levels<'a> = [Option<Level<'a>>; LEVELS];

#[derive(Clone, Copy)]
struct Level<'a> {
    start: u32,
    numeral: Numeral,
    /// Such as `REQ-%1.%2`.
    pattern: &'a str,
    /// How many of the topmost levels make this one start again, if not all above it.
    restarted_by: Option<usize>,
    /// Whether the levels above are shown in plain numbers.
    is_legal: bool,
    style: Option<&'a str>,
    indent: Option<i32>,
}

struct List<'a> {
    scheme: &'a str,
    levels: Levels<'a>,
    /// The levels that start again when this list first uses them.
    restarts: [bool; LEVELS],
}

/// What Word shows before a paragraph.
pub(super) struct Number {
    pub(super) label: String,
    pub(super) level: usize,
    pub(super) indent: Option<i32>,
}

pub(super) struct Numbering<'a> {
    lists: HashMap<&'a str, List<'a>>,
    counters: HashMap<&'a str, [Option<u32>; LEVELS]>,
}

impl<'a> Numbering<'a> {
    pub(super) fn new(part: Element<'a>) -> Self {
        let mut schemes = HashMap::new();
        let mut by_style = HashMap::new();
        for scheme in part.all("abstractNum") {
            let id = scheme.attribute("abstractNumId").unwrap_or_default();
            let mut levels = Levels::default();
            for level in scheme.all("lvl") {
                if let Some(index) = index(level) {
                    levels[index] = Some(Level::of(level));
                }
            }
            schemes.insert(id, (levels, scheme.value("numStyleLink")));
            by_style.extend(scheme.value("styleLink").map(|style| (style, id)));
        }
        let lists = part.all("num").filter_map(|list| {
            let named = list.value("abstractNumId")?;
            // A scheme may be no more than a pointer to that of a list style.
            let scheme =
                schemes.get(named)?.1.and_then(|style| by_style.get(style).copied()).unwrap_or(named);
            Some((list.attribute("numId")?, List::of(list, scheme, schemes.get(scheme)?.0)))
        });
        Self { lists: lists.collect(), counters: HashMap::new() }
    }

    /// Counts a paragraph, if it is in a list.
    pub(super) fn next(&mut self, layout: Layout) -> Option<Number> {
        let list = self.lists.get_mut(layout.list?)?;
        let is_linked = |level: &Option<Level>| level.is_some_and(|level| level.style == layout.list_style);
        let linked = layout.list_style.and_then(|_| list.levels.iter().position(is_linked));
        let index = linked.or(layout.level).unwrap_or(0);
        let level = (*list.levels.get(index)?)?;
        let counters = self.counters.entry(list.scheme).or_default();
        list.advance(index, counters);
        Some(Number { label: list.label(level, counters), level: index, indent: level.indent })
    }
}

impl<'a> Level<'a> {
    fn of(level: Element<'a>) -> Self {
        Self {
            start: level.number("start").unwrap_or(0),
            numeral: Numeral::of(level),
            pattern: level.value("lvlText").unwrap_or_default(),
            restarted_by: level.number("lvlRestart"),
            is_legal: level.switch("isLgl") == Some(true),
            style: level.value("pStyle"),
            indent: Layout::of(level).indent,
        }
    }
}

impl<'a> List<'a> {
    fn of(list: Element<'a>, scheme: &'a str, mut levels: Levels<'a>) -> Self {
        let mut restarts = [false; LEVELS];
        for (index, change) in list.all("lvlOverride").filter_map(|change| Some((index(change)?, change))) {
            levels[index] = change.child("lvl").map(Level::of).or(levels[index]);
            if let (Some(level), Some(start)) = (&mut levels[index], change.number("startOverride")) {
                level.start = start;
                restarts[index] = true;
            }
        }
        Self { scheme, levels, restarts }
    }

    fn advance(&mut self, used: usize, counters: &mut [Option<u32>; LEVELS]) {
        for (index, (level, counter)) in self.levels.iter().zip(counters).enumerate() {
            let Some(level) = level else { continue };
            if index < used {
                // A level that was skipped counts as used once.
                counter.get_or_insert(level.start);
            } else if index == used {
                let last = counter.filter(|_| !self.restarts[index]);
                *counter = Some(last.map_or(level.start, |last| last.saturating_add(1)));
                self.restarts[index] = false;
            } else if level.restarted_by.is_none_or(|topmost| used < topmost) {
                *counter = None;
            }
        }
    }

    fn label(&self, level: Level, counters: &[Option<u32>; LEVELS]) -> String {
        if level.numeral == Numeral::Bullet {
            return "•".to_owned();
        }
        let mut label: String = level.pattern.chars().take(LONGEST_PATTERN).collect();
        for (place, (shown, counter)) in (1..).zip(self.levels.iter().zip(counters)) {
            let Some((shown, count)) = shown.zip(*counter) else { continue };
            let is_lettered = matches!(shown.numeral, Numeral::Letter { .. } | Numeral::Roman { .. });
            let numeral = if level.is_legal && is_lettered { Numeral::PLAIN } else { shown.numeral };
            label = label.replace(&format!("%{place}"), &numeral.write(count));
        }
        normalize::text(&label).trim().to_owned()
    }
}

fn index(level: Element) -> Option<usize> {
    level.attribute("ilvl")?.parse().ok().filter(|&index| index < LEVELS)
}
