//! Symbol fonts draw other shapes for ordinary codes: in Symbol, `£` is ≤ and `m` is µ.

/// Word stores the codes of a symbol font either as they are or moved to this private block.
const PRIVATE: u32 = 0xf000;

/// Adobe's Symbol encoding, from 0x20 and from 0xa0.
const LOW: &str =
    " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~";
const HIGH: &str = "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// What is seen where `character` is set in `font`.
pub(super) fn shown(character: char, font: Option<&str>) -> char {
    let Ok(code) = u8::try_from(u32::from(character).checked_sub(PRIVATE).unwrap_or(character.into())) else {
        return character;
    };
    let in_table = |table: &str, first: u8| table.chars().nth(code.checked_sub(first)?.into());
    match font.unwrap_or_default() {
        "Symbol" => in_table(HIGH, 0xa0).or_else(|| in_table(LOW, 0x20)).unwrap_or(character),
        font if font.starts_with("Wingdings") => match code {
            b' ' => ' ',
            0xdf | 0xe7 => '←',
            0xe0 | 0xe8 => '→',
            0xfb | 0xfd => '✗',
            0xfc | 0xfe => '✓',
            _ => '•',
        },
        _ => character,
    }
}
