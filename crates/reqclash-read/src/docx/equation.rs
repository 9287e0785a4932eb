//! An equation on one line, so that a half does not read as 12.

use itertools::Itertools;

use super::element::Element;
use crate::superscript;

pub(super) fn write(element: Element) -> String {
    let part = |name| element.child(name).map(write).unwrap_or_default();
    let operand = |name| match part(name) {
        text if text.chars().all(|c| c.is_alphanumeric() || c == '.') => text,
        text => format!("({text})"),
    };
    match element.name() {
        "t" => element.raw_text(),
        "del" | "moveFrom" => String::new(),
        "f" => format!("{}/{}", operand("num"), operand("den")),
        "sup" => superscript::write(&element.children().map(write).join("")),
        "rad" => format!("{}√{}", superscript::write(&part("deg")), operand("e")),
        "nary" => {
            format!("{}{}{} {}", sign(element, "naryPr", "chr", "∫"), part("sub"), part("sup"), part("e"))
        }
        "d" => {
            let (open, close) = (sign(element, "dPr", "begChr", "("), sign(element, "dPr", "endChr", ")"));
            format!("{open}{}{close}", element.all("e").map(write).join(", "))
        }
        _ => element.children().map(write).join(""),
    }
}

fn sign<'a>(element: Element<'a>, properties: &'static str, name: &'static str, usual: &'a str) -> &'a str {
    element.child(properties).and_then(|properties| properties.value(name)).unwrap_or(usual)
}
