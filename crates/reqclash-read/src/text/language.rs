//! Warns of requirements that are not in English, whose conflicts would otherwise be missed silently.

use whatlang::Lang;

use super::wording;
use crate::Record;

/// Nearly every English requirement has one of these words, and texts in other languages do not.
const ENGLISH: &[&str] = &["the", "shall", "must", "should", "and", "with", "when", "that", "be"];

/// How many texts are enough to tell their language.
const SAMPLE: usize = 200;

pub(crate) fn warning(records: &[Record]) -> Option<String> {
    let is_suspect =
        |record: &&Record| !wording::words(&record.text).any(|word| wording::is_one_of(word, ENGLISH));
    let suspects: Vec<_> = records.iter().filter(is_suspect).collect();
    let sample: Vec<_> = suspects.iter().take(SAMPLE).map(|record| record.text.as_str()).collect();
    let language = other_than_english(&sample.join(" "))?;
    Some(format!(
        "{} of {} requirements, the first at {}, are not in English (perhaps {language}); conflicts among \
         them will be missed",
        suspects.len(),
        records.len(),
        suspects.first()?.place.in_words(),
    ))
}

/// The name of the language, if it is surely not English.
fn other_than_english(text: &str) -> Option<&'static str> {
    let found = whatlang::detect(text).filter(|found| found.lang() != Lang::Eng)?.lang();
    // Related languages are hard to tell apart, so reliability is measured against English alone.
    let against_english = whatlang::Detector::with_allowlist(vec![found, Lang::Eng]).detect(text)?;
    (against_english.lang() == found && against_english.is_reliable()).then(|| found.eng_name())
}
