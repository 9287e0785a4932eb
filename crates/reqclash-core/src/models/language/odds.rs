//! How sure a served model was, from the alternatives to the token at which its label begins.

use itertools::Itertools;
use reqclash_infer::chat::Token;

use super::labels::{Label, Labels};

/// The probability of neutral among the labels, if the tokens tell. `chosen` is the label that they spell.
pub(super) fn of_neutral(tokens: &[Token], chosen: Label, labels: Labels) -> Option<f32> {
    let (token, lead) = start_of(chosen, tokens)?;
    let (mut neutral, mut all) = (0.0, 0.0);
    for it in std::iter::once(token).chain(&token.alternatives).unique_by(|it| &it.text) {
        let Some(start) = it.text.strip_prefix(lead).filter(|start| !start.is_empty()) else { continue };
        // Only what the schema allows competes: a model may prefer "Conflict", but cannot write it.
        let begins = |label: &&Label| label.word.starts_with(start) || start.starts_with(label.word);
        if let Some((label, logprob)) = labels.all().iter().find(begins).zip(it.logprob) {
            let probability = f64::from(logprob.min(0.0)).exp();
            all += probability;
            neutral += if label.verdict.is_none() { probability } else { 0.0 };
        }
    }
    (all > 0.0 && !token.alternatives.is_empty()).then(|| (neutral / all) as f32)
}

/// The token that holds the label's first letter, and what it holds before that.
fn start_of(label: Label, tokens: &[Token]) -> Option<(&Token, &str)> {
    let text: String = tokens.iter().map(|token| token.text.as_str()).collect();
    let key = text.rfind("\"verdict\"")?;
    let mut offset = key + text[key..].find(label.word)?;
    for token in tokens {
        match offset.checked_sub(token.text.len()) {
            Some(rest) => offset = rest,
            None => return Some((token, &token.text[..offset])),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(text: &str, probability: f32) -> Token {
        Token { text: text.to_owned(), logprob: Some(probability.ln()), alternatives: Vec::new() }
    }

    /// The percentage of neutral, where `before`, the first choice and `after` spell a conflict.
    fn percent(before: &str, choices: &[(&str, f32)], after: &str) -> Option<f32> {
        let alternatives = choices.iter().map(|&(text, probability)| token(text, probability)).collect_vec();
        let fork = Token { alternatives, ..token(choices[0].0, choices[0].1) };
        let tokens = [token(before, 1.0), fork, token(after, 1.0)];
        let conflict = Labels::Conflict.find("conflict").unwrap();
        of_neutral(&tokens, conflict, Labels::Conflict).map(|it| (it * 100.0).round())
    }

    #[test]
    fn only_tokens_that_begin_an_offered_label_count() {
        let choices = [("conf", 0.2), ("con", 0.1), ("neutral", 0.1), ("duplicate", 0.3), ("cat", 0.3)];
        assert_eq!(percent(r#"{"verdict": ""#, &choices, r#"lict"}"#), Some(25.0));
    }

    #[test]
    fn a_label_may_begin_inside_a_token_and_one_in_the_reasoning_is_passed_over() {
        let before = r#"{"reasoning": "é conflict", "verdict":"#;
        let choices = [(" \"conflict", 0.6), (" \"ne", 0.15), (" \"", 0.25)];
        assert_eq!(percent(before, &choices, "\"}"), Some(20.0));
    }

    #[test]
    fn tokens_that_do_not_spell_the_label_tell_nothing() {
        assert_eq!(percent("", &[("conflict", 0.9), ("neutral", 0.1)], ""), None);
    }
}
