//! One requires what the other only recommends or permits.

use super::{Clash, Comparison};
use crate::frame::Modality;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let [a, b] = pair.clauses.map(|it| it.parsed);
    // "May" and "shall be able to" grant the same, and "may not" forbids as "shall not" does.
    let is_same_permission =
        [a, b].iter().all(|it| it.modality != Modality::Recommended && (it.is_ability || it.negated));
    if a.modality == b.modality || is_same_permission || !pair.have_same_polarity() {
        return None;
    }
    let spans = [a.modal?, b.modal?];
    Some(Clash::new(Verdict::Mismatch, Kind::Strength, pair, spans, "one is more binding than the other"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn shall_is_stronger_than_should() {
        assert_fires(
            check,
            Verdict::Mismatch,
            "The portal shall cache images.",
            "The portal should cache images.",
        );
    }

    #[test]
    fn two_words_for_one_strength_agree() {
        assert_silent(check, "The portal shall cache images.", "The portal must cache images.");
        assert_silent(check, "Guests may print tickets.", "Guests shall be able to print tickets.");
    }
}
