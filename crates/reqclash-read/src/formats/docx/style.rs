//! The formatting that carries meaning, and how it is inherited from style to style.

use std::collections::HashMap;
use std::iter;

use super::element::Element;

/// A longer chain of styles based on one another is taken for a loop.
const LONGEST_STYLE_CHAIN: usize = 32;

/// The outline level of text that is no heading.
const BODY_TEXT: u8 = 9;

/// Text that is moved up by this many half points is a superscript. Less only adjusts the baseline.
const LEAST_RAISE: i32 = 5;
/// A raised run of more characters than this is positioned text, and no exponent.
const LONGEST_EXPONENT: usize = 4;

/// Built-in styles have these English names in the file, whatever the language of Word and of their ids.
const CONTENTS: &[&str] = &["toc ", "index ", "table of figures", "contents "];

/// The properties that are set for a paragraph.
#[derive(Default, Clone, Copy)]
pub(super) struct ParagraphLayout<'a> {
    outline: Option<u8>,
    pub(super) is_contents: bool,
    pub(super) list: Option<&'a str>,
    pub(super) level: Option<usize>,
    /// The style that names the list, which may in turn name this style at one of its levels.
    pub(super) list_style: Option<&'a str>,
    pub(super) indent: Option<i32>,
}

impl<'a> ParagraphLayout<'a> {
    /// What the `pPr` of `owner` says.
    pub(super) fn of(owner: Element<'a>) -> Self {
        let Some(properties) = owner.child("pPr") else { return Self::default() };
        let numbering = properties.child("numPr");
        let indent = properties.child("ind").and_then(|ind| ind.attribute("left").or(ind.attribute("start")));
        Self {
            outline: properties.number("outlineLvl"),
            list: numbering.and_then(|numbering| numbering.value("numId")),
            level: numbering.and_then(|numbering| numbering.number("ilvl")),
            indent: indent.and_then(|indent| indent.parse().ok()),
            ..Self::default()
        }
    }

    pub(super) fn over(self, base: Self) -> Self {
        Self {
            outline: self.outline.or(base.outline),
            is_contents: self.is_contents || base.is_contents,
            list: self.list.or(base.list),
            level: self.level.or(base.level),
            list_style: if self.list.is_some() || self.level.is_some() {
                self.list_style
            } else {
                base.list_style
            },
            indent: self.indent.or(base.indent),
        }
    }

    pub(super) fn is_heading(self) -> bool {
        self.outline.is_some_and(|level| level < BODY_TEXT)
    }
}

/// The properties that are set for a run of characters.
#[derive(Default, Clone, Copy)]
pub(super) struct RunFormat<'a> {
    pub(super) hidden: Option<bool>,
    pub(super) struck: Option<bool>,
    /// In bold or in capitals.
    pub(super) strong: Option<bool>,
    pub(super) raised: Option<bool>,
    pub(super) font: Option<&'a str>,
}

impl<'a> RunFormat<'a> {
    /// What the `rPr` of `owner` says.
    fn of(owner: Element<'a>) -> Self {
        owner.child("rPr").map_or_else(Self::default, |properties| Self {
            hidden: properties.switch("vanish"),
            struck: properties.switch("strike").max(properties.switch("dstrike")),
            strong: properties.switch("b").max(properties.switch("caps")),
            raised: properties
                .value("vertAlign")
                .map(|alignment| alignment == "superscript")
                .max(is_raised_by_position(properties, owner)),
            font: properties.child("rFonts").and_then(|fonts| fonts.attribute("ascii")),
        })
    }

    fn over(self, base: Self) -> Self {
        Self {
            hidden: self.hidden.or(base.hidden),
            struck: self.struck.or(base.struck),
            strong: self.strong.or(base.strong),
            raised: self.raised.or(base.raised),
            font: self.font.or(base.font),
        }
    }
}

/// Whether a few characters are moved up by hand, as LibreOffice and PDF converters write an exponent.
fn is_raised_by_position(properties: Element, run: Element) -> Option<bool> {
    let raise = properties.number::<i32>("position")?;
    (raise >= LEAST_RAISE && (1..=LONGEST_EXPONENT).contains(&run.raw_text().chars().count())).then_some(true)
}

#[derive(Default, Clone, Copy)]
pub(super) struct Style<'a> {
    pub(super) layout: ParagraphLayout<'a>,
    pub(super) format: RunFormat<'a>,
    based_on: Option<&'a str>,
}

impl<'a> Style<'a> {
    fn of(id: &'a str, style: Element<'a>) -> Self {
        let stated = ParagraphLayout::of(style);
        let layout = ParagraphLayout { list_style: stated.list.and(Some(id)), ..stated };
        Self { layout, format: RunFormat::of(style), based_on: style.value("basedOn") }
            .over(Self::built_in(style.value("name").unwrap_or(id)))
    }

    /// The properties that a built-in style has by its name alone.
    fn built_in(name: &str) -> Self {
        let name = name.to_lowercase();
        let is_heading = name.strip_prefix("heading").is_some_and(|level| level.trim().parse::<u8>().is_ok());
        let layout = ParagraphLayout {
            outline: (is_heading || name == "title").then_some(0),
            is_contents: CONTENTS.iter().any(|opening| name.starts_with(opening)),
            ..ParagraphLayout::default()
        };
        Self { layout, ..Self::default() }
    }

    fn over(self, base: Self) -> Self {
        Self { layout: self.layout.over(base.layout), format: self.format.over(base.format), ..self }
    }
}

/// The styles by their ids, each with all that it inherits.
pub(super) struct Styles<'a>(HashMap<&'a str, Style<'a>>);

impl<'a> Styles<'a> {
    pub(super) fn new(part: Element<'a>) -> Self {
        let stated: HashMap<_, _> = (part.all("style"))
            .filter_map(|style| style.attribute("styleId").map(|id| (id, Style::of(id, style))))
            .collect();
        let inherit = |style| {
            let chain = iter::successors(Some(style), |style: &Style| stated.get(style.based_on?).copied());
            chain.take(LONGEST_STYLE_CHAIN).fold(style, Style::over)
        };
        Self(stated.iter().map(|(&id, &style)| (id, inherit(style))).collect())
    }

    /// The style that a paragraph names, without what the paragraph itself states.
    pub(super) fn of_paragraph(&self, paragraph: Element) -> Style<'a> {
        self.named(paragraph.child("pPr").and_then(|properties| properties.value("pStyle")))
    }

    pub(super) fn of_run(&self, run: Element<'a>, paragraph: RunFormat<'a>) -> RunFormat<'a> {
        let style = self.named(run.child("rPr").and_then(|properties| properties.value("rStyle")));
        RunFormat::of(run).over(style.format).over(paragraph)
    }

    fn named(&self, id: Option<&str>) -> Style<'a> {
        id.map_or_else(Style::default, |id| self.0.get(id).copied().unwrap_or_else(|| Style::built_in(id)))
    }
}
