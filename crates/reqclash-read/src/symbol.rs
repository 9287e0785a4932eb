//! Symbol fonts draw other shapes for ordinary codes: in Symbol, `£` is ≤ and `m` is µ.

/// Windows puts the codes of a symbol font at this offset, in the private use area.
pub(crate) const PRIVATE: u32 = 0xf000;

/// Adobe's Symbol encoding, from 0x20 and from 0xa0.
const LOW: &str =
    " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~";
const HIGH: &str = "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// What the font Symbol draws for a code.
pub(crate) fn character(code: u8) -> Option<char> {
    let in_table = |table: &str, first: u8| table.chars().nth(code.checked_sub(first)?.into());
    in_table(HIGH, 0xa0).or_else(|| in_table(LOW, 0x20))
}
