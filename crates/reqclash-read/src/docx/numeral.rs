//! The ways in which a list writes its counter.

use super::element::Element;

#[rustfmt::skip]
const ROMAN: [(u32, &str); 13] = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
];

/// Word counts no further in letters, each round of which is one letter longer.
const LAST_LETTERS: u32 = 780;
const LAST_ROMAN: u32 = 3999;
const MOST_DIGITS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numeral {
    Decimal { digits: usize },
    Letter { is_upper: bool },
    Roman { is_upper: bool },
    Bullet,
    Nothing,
}

impl Numeral {
    pub(super) const PLAIN: Self = Self::Decimal { digits: 1 };

    /// Words and the numerals of other scripts become plain numbers.
    pub(super) fn of(level: Element) -> Self {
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

    pub(super) fn write(self, count: u32) -> String {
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
