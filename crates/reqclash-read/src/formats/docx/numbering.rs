//! Automatic numbers are not in the file: Word computes them when it shows the text, as this does.
//!
//! A paragraph names a *list*, which is a *scheme* of nine levels with some of them overridden.
//! Lists of one scheme share its counters, so that one goes on from another unless it says to restart.

use std::collections::HashMap;

use super::element::Element;
use super::style::ParagraphLayout;
use crate::text::normalize;

/// A list in Word has this many levels.
const LEVELS: usize = 9;

/// A pattern is cut to this many characters, since it is copied for every paragraph of its list.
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
    pub(super) fn next(&mut self, layout: ParagraphLayout) -> Option<Number> {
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
            indent: ParagraphLayout::of(level).indent,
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

#[rustfmt::skip]
const ROMAN: [(u32, &str); 13] = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
];

/// Word's last counter in letters. Each pass through the alphabet is one letter longer.
const LAST_LETTERS: u32 = 780;
/// The largest number that Roman numerals can write.
const LAST_ROMAN: u32 = 3999;
/// A counter has at most this many digits, so wider padding is ignored.
const MOST_DIGITS: usize = 10;

/// The way in which a list writes its counter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Numeral {
    Decimal { digits: usize },
    Letter { is_upper: bool },
    Roman { is_upper: bool },
    Bullet,
    Nothing,
}

impl Numeral {
    const PLAIN: Self = Self::Decimal { digits: 1 };

    /// Words and the numerals of other scripts become plain numbers.
    fn of(level: Element) -> Self {
        let name = level.value("numFmt").unwrap_or_default();
        let is_upper = name.starts_with("upper");
        match name {
            "lowerLetter" | "upperLetter" => Self::Letter { is_upper },
            "lowerRoman" | "upperRoman" => Self::Roman { is_upper },
            "bullet" => Self::Bullet,
            "none" => Self::Nothing,
            "decimalZero" => Self::Decimal { digits: 2 },
            // Given by example: "001, 002, 003, ...".
            "custom" => {
                let example = level.child("numFmt").and_then(|format| format.attribute("format"));
                let digits = example.unwrap_or_default().chars().take_while(char::is_ascii_digit).count();
                Self::Decimal { digits: digits.min(MOST_DIGITS) }
            }
            _ => Self::PLAIN,
        }
    }

    fn write(self, count: u32) -> String {
        let cased = |text: String, is_upper| if is_upper { text.to_uppercase() } else { text };
        match self {
            Self::Letter { is_upper } if (1..=LAST_LETTERS).contains(&count) => {
                cased(letters(count), is_upper)
            }
            Self::Roman { is_upper } if (1..=LAST_ROMAN).contains(&count) => cased(roman(count), is_upper),
            Self::Decimal { digits } => format!("{count:0digits$}"),
            Self::Letter { .. } | Self::Roman { .. } => count.to_string(),
            Self::Bullet | Self::Nothing => String::new(),
        }
    }
}

/// After `z` come `aa` and `bb`.
fn letters(count: u32) -> String {
    let (round, letter) = ((count - 1) / 26, (count - 1) % 26);
    char::from(b'a' + letter as u8).to_string().repeat(round as usize + 1)
}

fn roman(mut count: u32) -> String {
    let mut text = String::new();
    for (value, symbol) in ROMAN {
        text += &symbol.repeat((count / value) as usize);
        count %= value;
    }
    text
}
