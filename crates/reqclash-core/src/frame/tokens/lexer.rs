//! Cuts text into tokens. Typography, identifiers, quotations and list markers are handled here, so that the grammar
//! sees only words, numbers and a few marks.

use super::{Token, TokenKind};
use crate::frame::Span;
use crate::lexicon::{Tags, Unit, number_word};

const BULLETS: [char; 7] = ['-', '*', '•', '–', '·', '▪', '◦'];
const OPERATORS: [&str; 8] = ["<=", ">=", "=<", "=>", "==", "!=", "+/-", "+-"];
/// An "a)" in mid-line is a list marker only if a colon or another marker is among this many tokens before it.
const LIST_REACH: usize = 200;

pub(in crate::frame) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut at = 0;
    while let Some(offset) = text[at..].find(|c: char| !c.is_whitespace()) {
        let starts_line = at == 0 || text[at..at + offset].contains('\n');
        at += offset;
        let (length, kind) = scan(&text[at..], starts_line, offset == 0 && at > 0, &tokens);
        let written = &text[at..at + length];
        let bare = if matches!(kind, TokenKind::Word | TokenKind::Name) {
            without_possessive(written)
        } else {
            written
        };
        tokens.push(Token::new(bare, kind, Span::new(at, at + length)));
        at += length;
    }
    mark_names(&mut tokens, text);
    tokens
}

/// The length and shape of the token at the start of `rest`. It is `attached` if no space precedes it.
fn scan(rest: &str, starts_line: bool, attached: bool, before: &[Token]) -> (usize, TokenKind) {
    let previous = before.last();
    let in_list = || {
        before
            .iter()
            .rev()
            .take(LIST_REACH)
            .any(|token| matches!(token.kind, TokenKind::Colon | TokenKind::Bullet))
    };
    if !attached && let Some(length) = bullet(rest, starts_line, previous, in_list) {
        return (length, TokenKind::Bullet);
    }
    if let Some(length) = placeholder(rest) {
        return (length, TokenKind::Placeholder);
    }
    if let Some(found) = number(
        rest,
        attached
            && previous
                .is_some_and(|token| token.kind != TokenKind::OpenBracket && token.kind != TokenKind::Symbol),
    ) {
        return found;
    }
    if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
        return (operator.len(), TokenKind::Symbol);
    }
    let first = rest.chars().next().unwrap_or_default();
    let kind = match first {
        _ if first.is_alphanumeric() || first == '_' || first == '°' => return word(rest),
        ',' => TokenKind::Comma,
        ':' => TokenKind::Colon,
        '.' if attached
            && previous.is_some_and(|token| token.has(Tags::ABBREVIATION))
            && !opens_sentence(&rest[1..]) =>
        {
            TokenKind::Symbol
        }
        '.' if rest[1..].starts_with(char::is_alphanumeric) && !attached => TokenKind::Symbol,
        '.' | ';' | '!' | '?' => TokenKind::SentenceEnd,
        '(' | '[' => TokenKind::OpenBracket,
        ')' | ']' => TokenKind::CloseBracket,
        _ => TokenKind::Symbol,
    };
    (first.len_utf8(), kind)
}

fn opens_sentence(rest: &str) -> bool {
    let mut next = rest.trim_start().chars();
    next.next().is_none_or(|first| first.is_uppercase() && next.next().is_some_and(char::is_lowercase))
}

/// The length of a list marker such as "-", "a)", "(2)" or "3.", if a list item can start here.
fn bullet(
    rest: &str,
    starts_line: bool,
    previous: Option<&Token>,
    in_list: impl Fn() -> bool,
) -> Option<usize> {
    let marker = rest.split(char::is_whitespace).next().filter(|marker| marker.len() <= 5)?;
    let after_mark =
        previous.is_some_and(|token| matches!(token.kind, TokenKind::Colon | TokenKind::SentenceEnd));
    if marker.chars().count() == 1 && marker.starts_with(BULLETS) {
        return (starts_line || after_mark || marker == "•").then_some(marker.len());
    }
    let label = marker.trim_start_matches('(').strip_suffix([')', '.'])?;
    let is_letter = label.len() == 1 && label.starts_with(|c: char| c.is_ascii_lowercase());
    let is_number = (1..=2).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_digit());
    let follows_number = previous.is_some_and(|token| matches!(token.kind, TokenKind::Number(_)));
    let fits = ((starts_line || after_mark) && (is_letter || is_number))
        || (is_letter && !follows_number && in_list());
    (fits && rest.len() > marker.len()).then_some(marker.len())
}

/// The length of a placeholder such as `<ANY_NAME>`.
fn placeholder(rest: &str) -> Option<usize> {
    let inner = rest.strip_prefix('<').filter(|inner| inner.starts_with(char::is_alphabetic))?;
    let end = inner.find(|c: char| !(c.is_alphanumeric() || "_- ".contains(c)))?;
    (inner[end..].starts_with('>') && !inner[..end].ends_with(' ')).then_some(end + 2)
}

/// Reads digits with a sign, separators and a fraction. Versions and codes such as "1.2.3" and "2FA" are names.
fn number(rest: &str, attached: bool) -> Option<(usize, TokenKind)> {
    let unsigned = rest.strip_prefix(['-', '−']).filter(|_| !attached).unwrap_or(rest);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let may_group = unsigned.bytes().take_while(u8::is_ascii_digit).count() <= 3;
    let joins = |c, after: &str| ".,:".contains(c) || (may_group && is_group_mark(c, after));
    let digits = prefix_of(unsigned, |c| c.is_ascii_digit(), joins);
    let length = rest.len() - unsigned.len() + digits.len();
    let suffix = prefix_of(&rest[length..], char::is_alphanumeric, |_, _| false);
    if !suffix.is_empty() && Unit::named(suffix, &suffix.to_lowercase()).is_none() {
        return Some((length + suffix.len(), TokenKind::Name));
    }
    let sign = if unsigned.len() < rest.len() { -1.0 } else { 1.0 };
    Some((length, value(digits).map_or(TokenKind::Name, |value| TokenKind::Number(sign * value))))
}

/// Whether `c` separates thousands, as the space of "10 000" or the Swiss apostrophe does.
fn is_group_mark(c: char, after: &str) -> bool {
    let group = after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    group && matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’')
}

fn value(digits: &str) -> Option<f64> {
    let digits = digits.replace(|c: char| !c.is_ascii_digit() && !".,:".contains(c), "");
    // A number has one decimal point at most, so the points of "1.250.000" separate thousands.
    let is_dotted =
        digits.split('.').skip(1).all(|group| group.len() == 3) && digits.matches('.').count() == 2;
    let digits = if is_dotted { digits.replace('.', "") } else { digits };
    let groups_thousands = !digits.starts_with('0')
        && digits
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|group| group.len() == 3));
    let plain =
        if groups_thousands { digits.replace(',', "") } else { digits.replace('.', "").replace(',', ".") };
    if digits.contains(',') { plain.parse() } else { digits.parse() }
        .ok()
        .filter(|value: &f64| value.is_finite())
}

fn word(rest: &str) -> (usize, TokenKind) {
    if rest.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("and/or")) {
        return (6, TokenKind::Word);
    }
    if let Some(digits) = rest.strip_prefix("U+") {
        return ("U+".len() + digits.bytes().take_while(u8::is_ascii_hexdigit).count(), TokenKind::Name);
    }
    let joins = |c: char, after: &str| match c {
        '-' | '\'' | '’' | '‑' => true,
        '.' => !after.starts_with(char::is_uppercase),
        _ => false,
    };
    let word = prefix_of(rest, |c| c.is_alphanumeric() || c == '_' || c == '°', joins);
    // "six-digit" is a number and what it counts.
    match word.split_once('-') {
        Some((count, noun)) if number_word(count).is_some() && number_word(noun).is_none() => {
            (count.len(), TokenKind::Word)
        }
        _ => (word.len(), TokenKind::Word),
    }
}

/// The longest prefix of `inside` characters, and of single ones between them that `joins` accepts.
fn prefix_of(text: &str, inside: impl Fn(char) -> bool, joins: impl Fn(char, &str) -> bool) -> &str {
    let ends = |&(at, c): &(usize, char)| {
        let after = &text[at + c.len_utf8()..];
        !(inside(c) || (at > 0 && after.starts_with(&inside) && joins(c, after)))
    };
    &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)]
}

fn without_possessive(word: &str) -> &str {
    word.strip_suffix("'s").or_else(|| word.strip_suffix("’s")).unwrap_or(word)
}

/// Turns identifiers, quotations and capitalised words into names: the "On" of "Power On Reset"
/// is no preposition, and a "not" inside a quoted message negates nothing.
fn mark_names(tokens: &mut [Token], text: &str) {
    const KEYWORDS: Tags = Tags::MODAL
        .union(Tags::SUBORDINATOR)
        .union(Tags::CONJUNCTION)
        .union(Tags::LATER)
        .union(Tags::ONLY)
        .union(Tags::BE);
    let has_lower_case = text.contains(char::is_lowercase);
    let is_quote = |token: &Token| matches!(token.lower.as_str(), "\"" | "“" | "”");
    let mut quotes_left = tokens.iter().filter(|token| is_quote(token)).count() / 2 * 2;
    // In "a bitwise AND operation", the AND is a name and not a conjunction.
    for at in 2..tokens.len() {
        if matches!(tokens[at].written.as_str(), "AND" | "OR" | "NOT")
            && tokens[at - 2].is("a")
            && has_lower_case
        {
            tokens[at].make_name();
        }
    }
    let mut starts_sentence = true;
    for token in tokens {
        if is_quote(token) {
            quotes_left = quotes_left.saturating_sub(1);
        } else if quotes_left % 2 == 1 {
            match token.kind {
                TokenKind::Word => token.make_name(),
                TokenKind::SentenceEnd | TokenKind::Comma | TokenKind::Colon => {
                    token.kind = TokenKind::Symbol
                }
                _ => {}
            }
        } else if token.kind == TokenKind::Word {
            let is_function_word =
                token.has(KEYWORDS) || matches!(token.lower.as_str(), "not" | "the" | "i" | "never");
            let mut capitals = token.written.char_indices().filter(|(_, c)| c.is_uppercase());
            let capitalised = has_lower_case && capitals.any(|(at, _)| at > 0 || !starts_sentence);
            if token.written.contains(|c: char| c == '_' || c.is_ascii_digit())
                || (capitalised && !is_function_word)
            {
                token.make_name();
            }
        }
        starts_sentence = matches!(token.kind, TokenKind::SentenceEnd | TokenKind::Bullet | TokenKind::Colon);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<TokenKind> {
        tokenize(text).iter().map(|token| token.kind).collect()
    }

    #[test]
    fn numbers_are_read_in_each_convention() {
        for (text, value) in [
            ("2,500", 2500.0),
            ("0,125", 0.125),
            ("1,5", 1.5),
            ("10 000", 1e4),
            ("−20", -20.0),
            ("1.234,5", 1234.5),
            ("forty-five", 45.0),
        ] {
            assert_eq!(kinds(text), [TokenKind::Number(value)], "{text}");
        }
    }

    #[test]
    fn identifiers_and_codes_stay_whole() {
        for text in ["_VehicleCore_", "BMS_Cmd", "0xFF", "1.2.3", "IP67", "02:30"] {
            assert_eq!(kinds(text), [TokenKind::Name], "{text}");
        }
    }

    #[test]
    fn a_quoted_not_is_not_a_negation() {
        assert!(!tokenize("show “Do not open”").iter().any(|token| token.has(Tags::NEGATION)));
    }

    #[test]
    fn list_markers_are_found_on_one_line_or_several() {
        for text in ["log: a) time b) place", "log\n- time\n- place", "log:\n1. time\n2. place"] {
            assert_eq!(kinds(text).iter().filter(|&&kind| kind == TokenKind::Bullet).count(), 2, "{text}");
        }
    }
}
