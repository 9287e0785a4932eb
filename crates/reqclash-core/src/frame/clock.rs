//! Times of day: "at 02:00", "from 22:00 to 06:00", "between 10 pm and midnight".

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::Span;

const MINUTES_PER_DAY: u32 = 24 * 60;
const TIME: &str =
    r"(?:\d{1,2}(?::[0-5]\d)? ?[ap]\.?m\b|\d{1,2}:[0-5]\d\b|\d{1,2} o['’]clock|midnight|noon|midday)";

static HOURS: LazyLock<Regex> = LazyLock::new(|| {
    let range = format!(r"\b(?:from|between) ({TIME})\.? ?(?:to|and|until|till|-|–) ?({TIME})");
    Regex::new(&format!(r"(?i){range}|\bat ({TIME})")).expect("the pattern is valid")
});

/// A part of every day, which may run across midnight. It includes its start and not its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hours {
    /// In minutes after midnight.
    start: u32,
    minutes: u32,
    pub span: Span,
}

impl Hours {
    /// The hours that a text names, if it names them once.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let mut all = HOURS.captures_iter(text);
        // "At 4 o'clock" is read as 04:00, which is right only early in the day.
        let is_early = || ["morning", "night"].iter().any(|word| text.contains(word));
        let found =
            all.next().filter(|it| all.next().is_none() && (!it[0].contains("clock") || is_early()))?;
        let mut times = found.iter().skip(1).flatten().map(|it| minute_of_day(it.as_str()));
        let start = times.next()??;
        let end = times.next().unwrap_or(Some(start + 1))?;
        let words = found.get_match();
        Some(Self {
            span: Span::new(words.start(), words.end()),
            start,
            minutes: (end + MINUTES_PER_DAY - start - 1) % MINUTES_PER_DAY + 1,
        })
    }

    pub(crate) fn is_range(self) -> bool {
        self.minutes > 1
    }

    pub(crate) fn overlap(self, other: Self) -> bool {
        let holds_start_of =
            |a: Self, b: Self| (b.start + MINUTES_PER_DAY - a.start) % MINUTES_PER_DAY < a.minutes;
        holds_start_of(self, other) || holds_start_of(other, self)
    }
}

fn minute_of_day(time: &str) -> Option<u32> {
    let time = time.to_lowercase();
    let Some(digits) = time.split([' ', 'a', 'p']).next().filter(|it| it.starts_with(char::is_numeric))
    else {
        return Some(if time == "midnight" { 0 } else { MINUTES_PER_DAY / 2 });
    };
    let (hour, minute) = digits.split_once(':').unwrap_or((digits, "0"));
    let within = |hours: RangeInclusive<u32>| hour.parse().ok().filter(|hour| hours.contains(hour));
    let hour = if time.ends_with('m') {
        within(1..=12)? % 12 + 12 * u32::from(time.contains('p'))
    } else {
        within(0..=24)?
    };
    Some((hour * 60 + minute.parse::<u32>().ok()?) % MINUTES_PER_DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap(a: &str, b: &str) -> Option<bool> {
        Some(Hours::of(a)?.overlap(Hours::of(b)?))
    }

    #[test]
    fn hours_overlap_across_midnight() {
        for other in ["at 02:00", "At midnight", "from 5 a.m. until noon", "between 21:00 and 10:30 pm"] {
            assert_eq!(overlap("from 22:00 to 06:00", other), Some(true), "{other}");
        }
    }

    #[test]
    fn hours_that_only_touch_do_not_overlap() {
        for other in ["from 06:00 to 22:00", "at 6 am", "at 12 pm"] {
            assert_eq!(overlap("from 22:00 to 06:00", other), Some(false), "{other}");
        }
    }

    #[test]
    fn a_ratio_or_two_windows_are_no_hours() {
        for text in ["at 30:10", "a scale of 1:50", "at 08:00 and at 20:00"] {
            assert_eq!(Hours::of(text), None, "{text}");
        }
    }
}
