//! How much carbon a kilowatt-hour stands for. The user says where the machine is; nothing here
//! tries to find out.

mod country;

use crate::{GramsCo2e, Joules};
use country::Country;

/// The International Energy Agency's figure, and CodeCarbon's default.
const WORLD_AVERAGE: f64 = 475.0;

/// The carbon intensity of the electricity that a run uses. By default, the world average.
#[derive(Debug, Clone, PartialEq)]
pub struct Intensity {
    g_per_kwh: f64,
    source: String,
}

/// Why a country or a number gives no [`Intensity`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The table has no such country.
    #[error(
        "no grid intensity is known for \"{name}\"; {}give an ISO code or an English name, or the grid intensity as a number",
        suggestion.map(|name| format!("did you mean \"{name}\"? Otherwise ")).unwrap_or_default()
    )]
    UnknownCountry {
        /// What was asked for.
        name: String,
        /// A country whose name is close to it.
        suggestion: Option<&'static str>,
    },
    /// The number is negative, infinite or not a number.
    #[error("a grid intensity must be a finite number of gCO2e per kWh, zero or more, not {0}")]
    InvalidIntensity(f64),
}

/// The three-letter ISO code and the name of a country that is given in any way that [`Intensity::of_country`] takes.
pub fn country_code_and_name(name: &str) -> Option<(&'static str, &'static str)> {
    country::find(name).map(|it| (it.code, it.name))
}

impl Intensity {
    /// An intensity that the user knows, in grams of CO2e per kilowatt-hour.
    ///
    /// # Errors
    ///
    /// Unless the number is finite and not negative.
    pub fn new(g_per_kwh: f64) -> Result<Self, Error> {
        if g_per_kwh.is_finite() && g_per_kwh >= 0.0 {
            // `abs` keeps "-0" out of reports.
            Ok(Self { g_per_kwh: g_per_kwh.abs(), source: "given by the user".to_owned() })
        } else {
            Err(Error::InvalidIntensity(g_per_kwh))
        }
    }

    /// The yearly average of a country, given by ISO 3166 code or English name in any case.
    ///
    /// # Errors
    ///
    /// If the table has no figure for it.
    pub fn of_country(name: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownCountry { name: name.to_owned(), suggestion: country::closest(name) };
        let Country { name, year, g_per_kwh, .. } = country::find(name).ok_or_else(unknown)?;
        Ok(Self { g_per_kwh, source: format!("{name} in {year}, from Our World in Data and Ember") })
    }

    /// The intensity that the user gave as a number, or else that of the user's country, or else the world average.
    ///
    /// # Errors
    ///
    /// If the number or the country that is used is invalid.
    pub fn from_settings(g_per_kwh: Option<f64>, country: Option<&str>) -> Result<Self, Error> {
        match (g_per_kwh, country) {
            (Some(g_per_kwh), _) => Self::new(g_per_kwh),
            (None, Some(country)) => Self::of_country(country),
            (None, None) => Ok(Self::default()),
        }
    }

    /// A sentence for a report that gives the figure and its source.
    pub fn assumption(&self) -> String {
        format!("Carbon assumes {:.0} gCO₂e/kWh ({}).", self.g_per_kwh, self.source)
    }

    /// Grams of CO2e per kilowatt-hour.
    pub fn g_per_kwh(&self) -> f64 {
        self.g_per_kwh
    }

    /// Where the figure comes from, as a phrase for a report.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// What generating `energy` emits on this grid.
    pub fn emissions(&self, energy: Joules) -> GramsCo2e {
        GramsCo2e(energy.watt_hours() / 1000.0 * self.g_per_kwh)
    }
}

impl Default for Intensity {
    fn default() -> Self {
        Self { g_per_kwh: WORLD_AVERAGE, source: "world average".to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kilowatt_hour_emits_the_intensity() {
        assert_eq!(Intensity::default().emissions(Joules(3.6e6)), GramsCo2e(475.0));
        assert_eq!(Intensity::new(0.0).unwrap().emissions(Joules(3.6e6)), GramsCo2e(0.0));
    }

    #[test]
    fn an_impossible_number_is_refused() {
        for number in [-1.0, f64::NAN, f64::INFINITY] {
            assert!(matches!(Intensity::new(number), Err(Error::InvalidIntensity(_))), "{number}");
        }
    }

    #[test]
    fn a_country_is_found_by_its_codes_and_names_in_any_case() {
        for name in ["gb", "GBR", " united KINGDOM ", "uk"] {
            let intensity = Intensity::of_country(name).unwrap();
            assert_eq!(intensity.g_per_kwh(), 217.41);
            assert!(intensity.source().starts_with("United Kingdom in 20"), "{intensity:?}");
        }
    }

    #[test]
    fn a_typo_gets_a_suggestion_and_nonsense_does_not() {
        let message = |name| Intensity::of_country(name).unwrap_err().to_string();
        assert!(message("Gremany").contains("did you mean \"Germany\"?"));
        for name in ["", "XX", "Atlantis"] {
            assert!(!message(name).contains("did you mean"), "{name}");
        }
    }
}
