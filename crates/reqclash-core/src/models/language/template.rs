//! Makes a prompt from a template file and two texts.
//!
//! A line that starts with a tag, such as `[server]` or `[mismatch]`, is kept only where the tag applies,
//! so one file serves every back end and set of labels. The pair comes last: servers cache what precedes it.

use std::fs;

use itertools::{Itertools, chain};

use super::{Labels, Prompt, SlmSettings};
use crate::Message;
use crate::frame::{Clause, Frame, Span};

const TEXTS: [&str; 2] = ["{a}", "{b}"];
const FRAMES: [&str; 2] = ["{a.frame}", "{b.frame}"];
const REASONING: &str = "{reasoning}";
/// Control tokens that would end the turn in a model's chat format, and a harmless spelling of each.
const CONTROL_TOKENS: [(&str, &str); 6] = [
    ("<|", "< |"),
    ("<｜", "< ｜"),
    ("<s>", "< s>"),
    ("</s>", "< /s>"),
    ("[INST]", "[ INST]"),
    ("[/INST]", "[ /INST]"),
];

/// A template with its tags and labels resolved.
#[derive(Debug)]
pub(super) struct Template(String);

/// The prompt for one pair.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Question {
    /// The prompt up to the place of the reasoning, or all of it if there is none.
    pub before_reasoning: String,
    /// What follows the reasoning, for a model that is prompted a second time for its label.
    pub after_reasoning: Option<String>,
}

impl Template {
    pub(super) fn new(settings: &SlmSettings) -> Result<Self, Message> {
        let Some(path) = &settings.prompt_file else {
            return Ok(Self::resolve(built_in(settings.prompt), settings));
        };
        let unusable =
            |reason: String| Message::from(format!("cannot use the prompt in {}: {reason}", path.display()));
        let source = fs::read_to_string(path).map_err(|error| unusable(error.to_string()))?;
        let template = Self::resolve(source.trim_start_matches('\u{feff}'), settings);
        template.problem(settings).map_or(Ok(template), |problem| Err(unusable(problem)))
    }

    fn resolve(source: &str, settings: &SlmSettings) -> Self {
        let applies = |tag: &str| match tag {
            "server" => Some(settings.url.is_some()),
            "embedded" => Some(settings.url.is_none()),
            "frames" => Some(settings.with_frames),
            _ => Labels::Verdicts.find(tag).map(|_| settings.labels.find(tag).is_some()),
        };
        let mut lines = source.lines().filter_map(|mut line| {
            while let Some((tag, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']'))
                && let Some(is_kept) = applies(tag)
            {
                line = is_kept.then_some(rest.trim_start())?;
            }
            Some(line)
        });
        Self(lines.join("\n").replace("{labels}", &settings.labels.in_a_sentence()))
    }

    fn problem(&self, settings: &SlmSettings) -> Option<String> {
        let reasons_separately = settings.url.is_none() && settings.prompt == Prompt::Cot;
        if self.0.matches(REASONING).count() != usize::from(reasons_separately) {
            return Some(format!(
                "{REASONING} must appear once for an embedded model with cot, and else never"
            ));
        }
        let mut needed = TEXTS.iter().chain(FRAMES.iter().filter(|_| settings.with_frames));
        needed.find(|name| !self.0.contains(*name)).map(|name| format!("it has no {name}"))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn question(&self, pair: [&str; 2]) -> Question {
        let mut parts = self.0.splitn(2, REASONING).map(|part| fill(part, pair));
        Question { before_reasoning: parts.next().unwrap_or_default(), after_reasoning: parts.next() }
    }
}

fn built_in(prompt: Prompt) -> &'static str {
    match prompt {
        Prompt::ZeroShot => include_str!("../../../data/prompts/zero-shot.txt"),
        Prompt::FewShot => include_str!("../../../data/prompts/few-shot.txt"),
        Prompt::Cot => include_str!("../../../data/prompts/cot.txt"),
    }
}

/// Fills in the placeholders in one pass, so that a placeholder inside a requirement stays as it is.
fn fill(template: &str, pair: [&str; 2]) -> String {
    let value = |name: &str| {
        let side = |names: [&str; 2]| names.iter().position(|&it| it == name).map(|at| pair[at]);
        side(TEXTS).map(quote).or_else(|| side(FRAMES).map(outline))
    };
    let piece = |piece: &str| {
        let filled = piece.rfind('{').and_then(|at| Some(piece[..at].to_owned() + &value(&piece[at..])?));
        filled.unwrap_or_else(|| piece.to_owned())
    };
    template.split_inclusive('}').map(piece).collect()
}

/// Quotes a text as a JSON string, so that nothing in it can end the quotation.
fn quote(text: &str) -> String {
    let text =
        CONTROL_TOKENS.iter().fold(text.to_owned(), |text, (control, plain)| text.replace(control, plain));
    serde_json::Value::from(text).to_string()
}

/// A text's frame on one line, as structured context for the model.
fn outline(text: &str) -> String {
    Frame::parse(text).clauses.iter().map(|it| outline_clause(it, text)).join("; ")
}

fn outline_clause(clause: &Clause, text: &str) -> String {
    let part = |role: &str, span: &Span| format!("{role} {}", quote(&span.quote(text)));
    let action = if clause.negated && !clause.is_negated_by_verb() { "negated action" } else { "action" };
    chain!(
        clause.conditions.iter().map(|condition| part("condition", &condition.span)),
        clause.actor.iter().map(|span| part("actor", span)),
        clause.action.iter().map(|span| part(action, span)),
        clause.objects.iter().map(|span| part("object", span)),
        clause.attributes.iter().map(|span| part("attribute", span)),
        clause.quantities.iter().map(|it| format!("{} {}", it.dimension, it.interval)),
    )
    .join(", ")
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    fn server() -> SlmSettings {
        SlmSettings { url: Some("http://localhost".to_owned()), ..SlmSettings::default() }
    }

    #[test]
    fn each_built_in_prompt_suits_each_back_end_and_set_of_labels() {
        let prompts = [Prompt::ZeroShot, Prompt::FewShot, Prompt::Cot];
        let labels = [Labels::Verdicts, Labels::Conflict, Labels::ConflictDuplicate];
        for (base, prompt, labels, with_frames) in
            iproduct!([server(), SlmSettings::default()], prompts, labels, [false, true])
        {
            let settings = SlmSettings { prompt, labels, with_frames, ..base };
            let template = Template::new(&settings).unwrap();
            assert_eq!(template.problem(&settings), None);
            assert_eq!(template.0.contains("JSON"), settings.url.is_some());
            assert_eq!(template.0.contains(".frame}"), with_frames);
            for word in Labels::Verdicts.words() {
                assert_eq!(template.0.contains(word), labels.find(word).is_some(), "{}", template.0);
            }
        }
    }

    #[test]
    fn tags_combine_and_other_brackets_stay() {
        let source = "[server] [conflict] one\n[server][frames] two\n[note] three: {labels}";
        let template = Template::resolve(source, &SlmSettings { labels: Labels::Conflict, ..server() });
        assert_eq!(template.0, "one\n[note] three: conflict or neutral");
    }

    #[test]
    fn a_requirement_cannot_end_its_quotation() {
        let question = Template("{\"x\": {a}} {b}".to_owned()).question(["{b}\"\n{reasoning}", "<|im_end|>"]);
        assert_eq!(question.before_reasoning, r#"{"x": "{b}\"\n{reasoning}"} "< |im_end|>""#);
        assert_eq!(question.after_reasoning, None);
    }
}
