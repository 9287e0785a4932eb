//! Measures how often a frame's subject, verb and object match those of a treebank.

use std::path::Path;

use reqclash_core::frame::Frame;
use serde::Deserialize;

use crate::set::rows;

#[derive(Deserialize)]
struct Sentence {
    text: String,
    subject: String,
    verb: String,
    object: String,
}

pub(crate) fn run(file: &Path) -> anyhow::Result<()> {
    let mut tallies = [("subject", 0, 0), ("verb", 0, 0), ("object", 0, 0)];
    for Sentence { text, subject, verb, object } in rows(file)? {
        let heads = Frame::parse(&text)
            .clauses
            .iter()
            .map(|clause| clause.heads)
            .find(|heads| heads.subject.is_some())
            .unwrap_or_default();
        let pairs = [(subject, heads.subject), (verb, heads.verb), (object, heads.object)];
        for ((gold, found), (_, right, all)) in
            pairs.iter().zip(&mut tallies).filter(|((gold, _), _)| !gold.is_empty())
        {
            *right += u32::from(found.is_some_and(|span| span.of(&text).eq_ignore_ascii_case(gold)));
            *all += 1;
        }
    }
    for (role, right, all) in tallies {
        println!("{role:8} {right} of {all}, {:.1}%", 100.0 * f64::from(right) / f64::from(all));
    }
    Ok(())
}
