//! A cell's value as a person would write it.

use calamine::{Data, ExcelDateTime};

/// The serial number of the day after 31 December 9999, where spreadsheets' dates end.
const END_OF_DATES: f64 = 2_958_466.0;

pub(super) fn text(value: &Data) -> String {
    match value {
        Data::Float(value) => number(*value),
        Data::DateTime(moment) => date(moment),
        Data::DateTimeIso(moment) => iso_date(moment),
        _ => value.to_string(),
    }
}

/// Rounds to the 15 digits that a spreadsheet shows, so that 1.1 + 0.1 is 1.2.
pub(super) fn number(value: f64) -> String {
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

pub(super) fn iso_date(moment: &str) -> String {
    moment.trim_end_matches("T00:00:00").replace('T', " ")
}

fn date(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if !(0.0..END_OF_DATES).contains(&days) {
        return number(days);
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    iso_date(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
}

/// A number format that changes what a cell means: with `"SYS-"000`, the cell holds 7 and shows SYS-007.
/// With `0.00`, it holds 1.1 and shows 1.10. With `0%`, it holds 0.8 and shows 80%.
pub(super) struct NumberFormat {
    prefix: String,
    digits: usize,
    decimals: usize,
    is_percent: bool,
}

impl NumberFormat {
    /// Recognises a fixed prefix, padding with zeros, and percent.
    pub(super) fn parse(code: &str) -> Option<Self> {
        if code.starts_with('0') && code.ends_with("0%") {
            return Some(Self { prefix: String::new(), digits: 1, decimals: 0, is_percent: true });
        }
        if let Some(zeros) = code.strip_prefix("0.").filter(|zeros| zeros.bytes().all(|it| it == b'0')) {
            return Some(Self { prefix: String::new(), digits: 1, decimals: zeros.len(), is_percent: false });
        }
        let literal = code.trim_end_matches(['0', '#']);
        let digits = code[literal.len()..].matches('0').count();
        let mut prefix = String::new();
        let mut characters = literal.chars();
        while let Some(character) = characters.next() {
            match character {
                '"' => prefix.extend(characters.by_ref().take_while(|&c| c != '"')),
                '\\' => prefix.extend(characters.next()),
                '-' => prefix.push('-'),
                _ => return None,
            }
        }
        let is_id = prefix.starts_with(char::is_alphabetic) || (prefix.is_empty() && digits > 1);
        (is_id && literal.len() < code.len()).then_some(Self {
            prefix,
            digits,
            decimals: 0,
            is_percent: false,
        })
    }

    /// The number as it is shown, unless the format rounds it.
    pub(super) fn show(&self, value: f64) -> Option<String> {
        if self.is_percent {
            return Some(format!("{}%", number(value * 100.0)));
        }
        let [digits, decimals] = [self.digits, self.decimals].map(|count| count.min(f64::DIGITS as usize));
        let shown = format!("{value:0digits$.decimals$}");
        (value >= 0.0 && shown.parse() == Ok(value)).then(|| format!("{}{shown}", self.prefix))
    }
}
