//! Plain characters for what a document shows by formatting alone: superscripts and symbol fonts.

use super::wording;

const PLAIN: &str = "0123456789+-−–()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾";

/// These mean the same on the line as above it.
const ENDINGS: &[&str] = &["st", "nd", "rd", "th", "tm"];

/// Writes raised text in plain characters. Merely lowering it would turn 10³ into 103.
pub(crate) fn superscript(text: &str) -> String {
    let raise = |plain: char| match plain {
        ' ' => Some(' '),
        _ => PLAIN.chars().zip(RAISED.chars()).find_map(|(low, high)| (low == plain).then_some(high)),
    };
    text.chars().map(raise).collect::<Option<_>>().unwrap_or_else(|| match text.trim() {
        ring @ ("o" | "O" | "º") => text.replace(ring, "°"),
        word if wording::is_one_of(word, ENDINGS) || !word.contains(char::is_alphanumeric) => text.to_owned(),
        _ => format!("^{text}"),
    })
}

/// Windows puts the codes of a symbol font at this offset, in the private use area.
pub(crate) const SYMBOL_FONT_OFFSET: u32 = 0xf000;

/// Adobe's Symbol encoding from 0x20.
const SYMBOL_LOW: &str =
    " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~";
/// Adobe's Symbol encoding from 0xa0.
const SYMBOL_HIGH: &str = "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// What the font Symbol draws for a code: `£` is ≤ and `m` is µ.
pub(crate) fn symbol_character(code: u8) -> Option<char> {
    let in_table = |table: &str, first: u8| table.chars().nth(code.checked_sub(first)?.into());
    in_table(SYMBOL_HIGH, 0xa0).or_else(|| in_table(SYMBOL_LOW, 0x20))
}
