//! Removes the marks within a text, whether Markdown, reStructuredText, HTML or Jira made them.
//!
//! A field does not say which markup it holds, so only marks that plain text seldom has are known here.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{decode_entity, leading_entity};
use crate::text::typography;

const STRUCK: &str = "struck out";

pub(crate) struct Plain {
    pub(crate) text: String,
    /// What the marks had hidden or struck out, each after the reason.
    pub(crate) left_out: Vec<(&'static str, String)>,
}

/// What becomes of a match. Its group `text` is what stands between the marks, and `before` and `after` are kept.
#[derive(Clone, Copy)]
enum Effect {
    Keep,
    Raise,
    LeaveOut(&'static str),
    Write(&'static str),
}

const TAG: &str = "(?:a|b|big|code|div|em|font|i|ins|mark|ol|p|small|span|strong|sub|tt|u|ul)";

/// In the order in which they are applied. `TAG` stands for the names above.
#[rustfmt::skip]
const MARKS: &[(&str, Effect)] = &[
    (r"(?s)<!--(?<text>.*?)-->", Effect::LeaveOut("comment")),
    (r"(?s)\{(?:code|noformat)(?::[^}]*)?\}(?<text>.*?)\{(?:code|noformat)\}", Effect::LeaveOut("code")),
    (r"(?s)```[^`\n]*\n(?<text>.*?)```", Effect::LeaveOut("code")),
    (r"(?m)^h[1-6]\. (?<text>[^.\n]*)$", Effect::LeaveOut("heading")),
    (r"!\[(?<text>[^\]]*)\]\([^)\s]*\)", Effect::LeaveOut("picture")),
    (r"(?i)!(?<text>[^!\n|]+\.(?:png|jpe?g|gif|svg))(?:\|[^!\n]*)?!", Effect::LeaveOut("picture")),
    (r"(?s)~~(?<text>[^~\s](?:.*?[^~\s])??)~~", Effect::LeaveOut(STRUCK)),
    (r"(?s)<(?:s|del|strike)>(?<text>.+?)</(?:s|del|strike)>", Effect::LeaveOut(STRUCK)),
    (r"(?s)<span [^>]*line-through[^>]*>(?<text>.+?)</span>", Effect::LeaveOut(STRUCK)),
    (r"(?::(?:strike|del):|\{(?:strike|del)\})`(?<text>[^`]+)`", Effect::LeaveOut(STRUCK)),
    (r"<sup>(?<text>[^<]+)</sup>", Effect::Raise),
    (r"(?:\\ )?(?::sup(?:erscript)?:|\{sup\})`(?<text>[^`]+)`", Effect::Raise),
    (r"(?:\\ )?(?::[a-z][\w:-]*:|\{[a-z][\w:-]*\})`(?<text>[^`]+?)(?: <[^`]*>)?`", Effect::Keep),
    (r"`(?<text>[^`]+?)(?: <[^`]*>)?`__?(?<after>\W|$)", Effect::Keep),
    (r"\[(?<text>[^\]\n]+)\]\((?:https?:|[#./]|[\w-]+\.md)[^)\s]*\)", Effect::Keep),
    (r"\[(?<text>[^\]|\n]+)\|https?:[^\]\s]*\]", Effect::Keep),
    (r"\{(?:color|panel|quote)(?::[^}]*)?\}", Effect::Write("")),
    (r"(?m)^h[1-6]\. ", Effect::Write("")),
    (r"(?<before>[^<`]|^)<br ?/?>\s*", Effect::Write("\n")),
    (r"(?s)\s*<li>(?<text>.+?)</li>", Effect::Write("\n- ")),
    (r"</p>\s*<p>", Effect::Write("\n")),
    (r"(?s)<TAG(?: [^<>]*=[^<>]*)?>(?<text>.+?)</TAG>", Effect::Keep),
    (r"(?s)(?<before>\W|^)``(?<text>.+?)``", Effect::Keep),
    (r"(?s)(?<before>[^\w*/]|^)\*\*(?<text>[^*\s/](?:.*?[^*\s])??)\*\*", Effect::Keep),
];

/// Plain text has these too, as in a product or a name.
#[rustfmt::skip]
const EMPHASIS: &[(&str, Effect)] = &[
    (r"(?<before>[\s(]|^)\*(?<text>\w(?:[^*\n]*[^*\s])?)\*(?<after>[\s.,;:)]|$)", Effect::Keep),
    (r"(?<before>[\s(]|^)_(?<text>[a-zA-Z]+(?: [a-zA-Z]+)*)_(?<after>[\s.,;:)]|$)", Effect::Keep),
];

/// Elsewhere, these would be a minus sign and a hyphen, or a placeholder.
#[rustfmt::skip]
const JIRA_MARKS: &[(&str, Effect)] = &[
    (r"(?m)(?<before>\s|^)-(?<text>\d[\d.,]*(?: ?[^\s-]{1,3})?|[a-zA-Z](?:[^\n]*?[\w.])??)-(?<after>[.,;]?$| (?:[^aot]|a[^n]|an[^d]|o[^r]|t[^o]))", Effect::LeaveOut(STRUCK)),
    (r"(?<before>\s|^)\+(?<text>\w(?:[\w ]*\w)?)\+(?<after>[\s.,;]|$)", Effect::Keep),
    (r"\{\{(?<text>[^{}]+)\}\}", Effect::Keep),
];

/// Marks are removed from inside one another to this depth.
const MOST_NESTING: usize = 4;

type Rules = Vec<(Regex, Effect)>;

fn compile(marks: &[(&str, Effect)]) -> Rules {
    let regex = |pattern: &str| Regex::new(&pattern.replace("TAG", TAG)).expect("the pattern is valid");
    marks.iter().map(|&(pattern, effect)| (regex(pattern), effect)).collect()
}

static RULES: LazyLock<Rules> = LazyLock::new(|| compile(MARKS));
static JIRA_RULES: LazyLock<Rules> = LazyLock::new(|| compile(JIRA_MARKS));
static EMPHASIS_RULES: LazyLock<Rules> = LazyLock::new(|| compile(EMPHASIS));

/// What is known of a text's markup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// It may have none, as in a spreadsheet.
    Unknown,
    /// Markdown or reStructuredText.
    Lightweight,
    Jira,
}

pub(crate) fn inline(text: &str, dialect: Dialect) -> Plain {
    let mut plain = Plain { text: text.to_owned(), left_out: Vec::new() };
    // Most texts have no mark, and then the patterns need not be compiled.
    let has_marks =
        text.contains(['<', '{', '~', '`', '*', '!', '[']) || text.lines().any(|line| line.starts_with('h'));
    if has_marks {
        plain.apply_all(&RULES);
    }
    if text.contains(['*', '_']) && (dialect != Dialect::Unknown || plain.text != text) {
        plain.apply_all(&EMPHASIS_RULES);
    }
    if dialect == Dialect::Jira {
        plain.apply_all(&JIRA_RULES);
    }
    if plain.text != text {
        plain.text = tidy(&plain.text, text.contains("</"));
    }
    plain
}

impl Plain {
    fn apply_all(&mut self, rules: &[(Regex, Effect)]) {
        rules.iter().for_each(|(regex, effect)| self.apply(regex, *effect));
    }

    fn apply(&mut self, regex: &Regex, effect: Effect) {
        for _ in 0..MOST_NESTING {
            if !regex.is_match(&self.text) {
                return;
            }
            let replacement = |found: &Captures| {
                let [before, text, after] =
                    ["before", "text", "after"].map(|name| found.name(name).map_or("", |it| it.as_str()));
                match effect {
                    Effect::Keep => format!("{before}{text}{after}"),
                    Effect::Raise => typography::superscript(text),
                    Effect::Write(words) => format!("{before}{words}{text}"),
                    Effect::LeaveOut(why) => {
                        self.left_out.push((why, text.to_owned()));
                        format!("{before}{after}")
                    }
                }
            };
            self.text = regex.replace_all(&self.text, replacement).into_owned();
        }
    }
}

/// Closes the gaps that the marks have left, and in HTML spells out the entities.
fn tidy(text: &str, is_html: bool) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").replace(" ,", ",");
    let text = text.strip_suffix(" .").map_or(text.clone(), |rest| format!("{rest}."));
    let entities =
        text.match_indices('&').filter(|_| is_html).filter_map(|(at, _)| leading_entity(&text[at..]));
    let (mut plain, mut rest) = (String::new(), text.as_str());
    for (entity, character) in entities.filter_map(|entity| Some((entity, decode_entity(entity)?))) {
        let (before, after) = rest.split_once(entity).unwrap_or((rest, ""));
        plain.extend([before, &character.replace('\u{a0}', " ")]);
        rest = after;
    }
    plain + rest
}
