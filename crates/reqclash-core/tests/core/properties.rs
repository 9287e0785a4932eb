//! No text makes the framer or the judge panic, and the order of a file decides nothing.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use reqclash_core::frame::Frame;

use crate::{findings, specification};

const WORDS: &str = "the a pump valve Mode command shall must may not no only be is able to allow let prevent from by \
    open closed lock unlock set log when if unless until before after then otherwise except and or of in on off within \
    every once per between than more at least 0 2 1,5 -3 1e999 ten hundred s ms Hz % °C kg / ± ≤ = , . ; : ( ) \" a) - • \
    \n <X> TBD BMS_Cmd non-volatile as I want that following any hourly İ ß 弁 é’s so-that _ reé";

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(WORDS.split(' ').collect_vec()), 1..24).prop_map(|words| words.join(" "))
}

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn every_span_of_a_frame_is_words_of_its_text(text in prop_oneof![9 => text(), 1 => "\\PC{0,40}"]) {
        let frame = Frame::parse(&text);
        let parts = frame.clauses.iter().flat_map(|it| it.actor.iter().chain(&it.action).chain(&it.objects).chain(&it.attributes)).copied();
        for span in parts.chain(frame.terms.iter().map(|it| it.span)).chain(frame.quantities.iter().map(|it| it.span)) {
            prop_assert!(text.get(span.bytes()).is_some_and(|words| !words.is_empty()));
        }
        for quantity in &frame.quantities {
            prop_assert!(quantity.interval.low.value <= quantity.interval.high.value, "{quantity:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn the_order_of_a_file_changes_no_finding(texts in prop::collection::vec(text(), 2..12)) {
        let found = |texts: &[String]| {
            let found = findings(&specification(texts), 0.0).into_iter();
            found.map(|it| (it.fingerprint, it.verdict, it.kind, it.confidence.to_bits())).sorted().collect_vec()
        };
        prop_assert_eq!(found(&texts), found(&texts.iter().rev().cloned().collect_vec()));
    }
}

fn limits(text: &str) -> Vec<String> {
    let quantities = Frame::parse(text).quantities;
    quantities.iter().map(|it| format!("{} {:?}", it.dimension, it.interval)).collect()
}

proptest! {
    #![proptest_config(config(2_000))]

    #[test]
    fn typography_changes_no_quantity(
        (thousands, ones, tenths) in (1..1000, 0..1000, 1..10),
        (group, point) in select(vec![(",", "."), (".", ","), (" ", ","), ("\u{a0}", "."), ("\u{202f}", ","), ("’", ".")]),
        (sign, plain_sign) in select(vec![("≤", "<="), ("≥", "at least"), ("≤\u{a0}", "at most ")]),
        (unit, plain_unit) in select(vec![("µs", "us"), ("μm", "um"), ("°C", "degC"), ("° C", "degrees Celsius"), ("V ± 2 V", "V +/- 2 V")]),
    ) {
        let plain = limits(&format!("The reading shall be {plain_sign} {thousands}{ones:03}.{tenths} {plain_unit}."));
        prop_assert_eq!(plain.len(), 1);
        prop_assert_eq!(limits(&format!("The reading shall be {sign} {thousands}{group}{ones:03}{point}{tenths}\u{a0}{unit}.")), plain);
    }
}
