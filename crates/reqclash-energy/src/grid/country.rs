//! Looks countries up in the built-in table, whose head gives its source and licence.

const TABLE: &str = include_str!("countries.csv");

/// How alike, from 0 to 1, a name must be to be offered as a correction.
const MIN_SIMILARITY: f64 = 0.7;

pub(super) struct Country {
    pub(super) name: &'static str,
    pub(super) code: &'static str,
    pub(super) year: &'static str,
    pub(super) g_per_kwh: f64,
    /// Its codes and all its names.
    keys: Vec<&'static str>,
}

pub(super) fn find(name: &str) -> Option<Country> {
    let name = name.trim().to_lowercase();
    countries().find(|country| country.keys.iter().any(|key| key.to_lowercase() == name))
}

/// The country that `name` is most likely a misspelling of.
pub(super) fn closest(name: &str) -> Option<&'static str> {
    let name = name.trim().to_lowercase();
    let similarity = |key: &str| strsim::normalized_damerau_levenshtein(&name, &key.to_lowercase());
    let scored = countries()
        .flat_map(|Country { name, keys, .. }| keys.into_iter().map(move |key| (similarity(key), name)));
    scored
        .filter(|&(score, _)| score >= MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

fn rows() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter(|line| !line.starts_with('#'))
}

fn countries() -> impl Iterator<Item = Country> {
    rows().filter_map(|row| {
        let cells: Vec<_> = row.split(',').collect();
        let [alpha_2, alpha_3, g_per_kwh, year, name, ref others @ ..] = cells[..] else { return None };
        let keys = [&[alpha_2, alpha_3, name], others].concat();
        Some(Country { code: alpha_3, name, year, g_per_kwh: g_per_kwh.parse().ok()?, keys })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_row_is_valid_and_no_key_is_shared() {
        assert_eq!(countries().count(), rows().count());
        let mut seen = HashSet::new();
        for country in countries() {
            assert!((1.0..1500.0).contains(&country.g_per_kwh), "{}", country.name);
            assert!(country.keys.iter().all(|key| seen.insert(key.to_lowercase())), "{}", country.name);
        }
    }
}
