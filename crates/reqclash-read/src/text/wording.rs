//! Tells a sentence that obliges or permits from one that explains.

const MODALS: &[&str] =
    &["shall", "must", "should", "will", "may", "shan't", "mustn't", "shouldn't", "won't"];

const PHRASES: &[&[&str]] = &[
    &["is", "required", "to"],
    &["are", "required", "to"],
    &["is", "not", "allowed", "to"],
    &["are", "not", "allowed", "to"],
    &["is", "not", "permitted", "to"],
    &["are", "not", "permitted", "to"],
];

/// The key words of RFC 2119 that are no modal verbs. They count only in capitals.
const KEY_WORDS: &[&str] = &["REQUIRED", "RECOMMENDED", "OPTIONAL"];

/// A user story opens with "As", and has one of these after "I" or "we".
const WISHES: &[&str] = &["want", "need", "can", "would", "wish", "expect"];

/// Openings of a lead-in that its list depends on, though it has no modal verb itself.
const CONDITIONS: &[&str] = &[
    "when", "whenever", "while", "if", "upon", "on", "in", "after", "before", "during", "unless", "where",
    "given",
];

/// A requirement has at least a subject, a modal and a verb.
const FEWEST_WORDS: usize = 3;

pub(crate) fn is_condition(text: &str) -> bool {
    opens_with(text, CONDITIONS)
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’').filter(|word| !word.is_empty())
}

pub(crate) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub(crate) fn opens_with(text: &str, list: &[&str]) -> bool {
    words(text).next().is_some_and(|word| is_one_of(word, list))
}

pub(crate) fn opens_with_modal(text: &str) -> bool {
    opens_with(text, MODALS)
}

/// Whether a text leaves no choice, where "should", "will" and "may" also occur in explanation.
pub(crate) fn is_mandatory(text: &str) -> bool {
    words(text).any(|word| is_one_of(word, &["shall", "must", "required", "allowed", "permitted"]))
        || is_scenario(text)
}

/// Whether a text has a word that only a requirement would have: "shall", or "MUST" in capitals.
pub(crate) fn is_binding(text: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case("shall") || word == "MUST")
}

/// Whether a text is an acceptance criterion such as "Given a, when b, then c", which needs no modal verb.
pub(crate) fn is_scenario(text: &str) -> bool {
    let has = |wanted: &str| words(text).any(|word| word == wanted);
    (opens_with(text, &["given"]) && ["then", "Then"].into_iter().any(has))
        || (has("THEN") && ["GIVEN", "WHEN", "IF"].into_iter().any(has))
}

pub(crate) fn is_normative(text: &str) -> bool {
    if text.ends_with('?') {
        return false;
    }
    // In a heading that is all in capitals, a key word is an ordinary one.
    let has_key_word =
        || words(text).any(|word| KEY_WORDS.contains(&word)) && text.contains(char::is_lowercase);
    if is_scenario(text) || has_key_word() {
        return true;
    }
    // Capitalised, "May" is the month.
    let words: Vec<_> =
        words(text).filter(|&word| word != "May").map(|word| word.to_lowercase().replace('’', "'")).collect();
    let is_wish = |pair: &[String]| is_one_of(&pair[0], &["i", "we"]) && is_one_of(&pair[1], WISHES);
    words.iter().any(|word| is_one_of(word, MODALS))
        || PHRASES.iter().any(|&phrase| words.windows(phrase.len()).any(|window| window == phrase))
        || (opens_with(text, &["as"]) && words.windows(2).any(is_wish))
}

/// Whether a cell or a field is normative. A lone "Must" is a priority.
pub(crate) fn is_requirement(text: &str) -> bool {
    text.split_whitespace().nth(FEWEST_WORDS - 1).is_some() && is_normative(text) && stem(text).is_none()
}

/// The words of a header such as "The system shall…", which begin every sentence below it.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let stem = name.strip_suffix("...").or(name.strip_suffix('…'))?.trim_end();
    words(stem).last().is_some_and(|last| is_one_of(last, MODALS)).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::is_normative;

    #[test]
    fn obligations_permissions_and_stories_are_normative() {
        for text in [
            "The kiln MUST NOT exceed 900 °C.",
            "The operator may vent the kiln.",
            "The door is required to latch.",
            "The fan won’t run in reverse.",
            "As a potter, I want to see the temperature.",
        ] {
            assert!(is_normative(text), "{text}");
        }
    }

    #[test]
    fn explanation_is_not_normative() {
        for text in [
            "The tray is shallow.",
            "Issued in May 2031.",
            "As shown above, the kiln is round.",
            "Should it be red?",
            "",
        ] {
            assert!(!is_normative(text), "{text}");
        }
    }
}
