//! Units of measure and number words.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Table;

/// A unit, as a linear map to the base unit of its dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    pub dimension: &'static str,
    pub size: f64,
    pub offset: f64,
}

static UNITS: LazyLock<FxHashMap<&str, Unit>> = LazyLock::new(|| {
    let mut units = FxHashMap::default();
    for entry in Table::Units.entries() {
        let mut fields = entry.split_whitespace();
        let (dimension, scale) =
            fields.next().zip(fields.next()).expect("each unit has a dimension and a size");
        let (size, offset) = scale.split_once('+').unwrap_or((scale, "0"));
        let [size, offset] = [size, offset].map(|number| number.parse().expect("a unit's size is a number"));
        units.extend(fields.map(|name| (name, Unit { dimension, size, offset })));
    }
    units
});

static NUMBERS: LazyLock<FxHashMap<&str, f64>> = LazyLock::new(|| {
    Table::Numbers
        .entries()
        .filter_map(|entry| entry.split_once(' '))
        .map(|(word, value)| (word, value.parse().expect("a number word has a value")))
        .collect()
});

impl Unit {
    /// The unit of plain numbers and of things counted.
    pub(crate) const COUNT: Self = Self { dimension: "count", size: 1.0, offset: 0.0 };

    /// Looks a unit up as written, then in lower case, then as a plural.
    pub(crate) fn named(written: &str, lower: &str) -> Option<Self> {
        let singular = lower.strip_suffix('s').filter(|singular| singular.len() > 1);
        // The D of "3D" does not mean days.
        let lower = Some(lower).filter(|lower| *lower != "d");
        [written].into_iter().chain(lower).chain(singular).find_map(|name| UNITS.get(name)).copied()
    }

    pub(crate) fn is_time(self) -> bool {
        self.dimension == "time"
    }
}

/// The value of a word such as "twelve".
pub(crate) fn number_word(word: &str) -> Option<f64> {
    NUMBERS.get(word).copied()
}
