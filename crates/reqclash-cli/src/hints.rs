//! The library's messages name no flags, and list the settings that their remedy refers to. This adds the flags.

use itertools::Itertools;
use reqclash::{Report, Setting};
use reqclash_core::cost::ServerEnergy;

/// A message, followed by the flags of its settings if it has any.
pub(crate) fn with_flags(message: &str, settings: &[Setting]) -> String {
    if settings.is_empty() {
        return message.to_owned();
    }
    let flags = settings.iter().map(|setting| format!("--{setting}")).join(", ");
    match message.strip_suffix('.') {
        Some(sentence) => format!("{sentence} (see {flags})."),
        None => format!("{message} (see {flags})"),
    }
}

/// An error and its causes on one line, with the flags that its remedy refers to.
pub(crate) fn describe(error: &anyhow::Error) -> String {
    let of_check = error.downcast_ref().map(reqclash::Error::settings);
    let of_study = error.downcast_ref().map(reqclash_study::Error::settings);
    with_flags(&format!("{error:#}"), of_check.or(of_study).unwrap_or_default())
}

/// Adds the flags to the remedies within a report, so that every format has them.
pub(crate) fn add_flags(mut report: Report) -> Report {
    for pair in &mut report.not_judged {
        pair.reason = with_flags(&pair.reason, &pair.settings);
    }
    let unmeasured = ServerEnergy::NotMeasured.assumption();
    for sentence in report.footprint.assumptions.iter_mut().filter(|it| Some(it.as_str()) == unmeasured) {
        *sentence = with_flags(sentence, &[Setting::SlmPid, Setting::JoulesPerToken]);
    }
    report
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::commands::Cli;

    #[test]
    fn every_setting_that_a_message_can_name_is_a_flag_of_check() {
        let program = Cli::program();
        let flags = program
            .find_subcommand("check")
            .unwrap()
            .get_arguments()
            .filter_map(|it| it.get_long())
            .collect_vec();
        for setting in Setting::VARIANTS {
            assert!(flags.contains(&setting.to_string().as_str()), "{setting}");
        }
    }
}
