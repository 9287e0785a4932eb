//! Number formats that show a count as an id: with `"SYS-"000`, the cell holds 7 and shows SYS-007.

/// A fixed prefix, and the width to which the number is padded with zeros.
pub(super) struct Pattern {
    prefix: String,
    digits: usize,
}

impl Pattern {
    /// Any other format changes how a number looks, but not what it is called.
    pub(super) fn parse(code: &str) -> Option<Self> {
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
        (is_id && literal.len() < code.len()).then_some(Self { prefix, digits })
    }

    pub(super) fn show(&self, value: f64) -> Option<String> {
        let Self { prefix, digits } = self;
        let digits = (*digits).min(f64::DIGITS as usize);
        (value >= 0.0 && value.fract() == 0.0).then(|| format!("{prefix}{value:0digits$}"))
    }
}
