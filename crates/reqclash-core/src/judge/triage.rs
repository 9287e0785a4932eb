//! In a very large specification, rules alone pass over the pairs that have little in common.
//!
//! Those are most of the candidates and of the cost, and they hold under 1% of the conflicts that rules find.

use rayon::prelude::*;

use super::Assessor;
use crate::retrieve::Candidate;

/// With fewer statements, there is too little time to save.
const LARGE: usize = 20_000;
/// A pair is compared if this much of one is in the other, or if one is the closest to the other.
const CONTAINED: f32 = 0.4;

impl Assessor<'_> {
    /// The candidates that are worth comparing word by word.
    pub(super) fn triage(&self, candidates: &[Candidate]) -> Vec<Candidate> {
        let is_small = self.specification().statements().len() < LARGE;
        candidates.par_iter().copied().filter(|&pair| is_small || self.is_promising(pair)).collect()
    }

    fn is_promising(&self, pair @ (a, b): Candidate) -> bool {
        self.crowds.is_closest(pair) || self.aligner.vocabulary.containment(a, b) >= CONTAINED
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Vocabulary;
    use crate::retrieve::all_pairs;
    use crate::{Glossary, Requirement, Specification};

    #[test]
    fn a_pair_is_promising_if_one_contains_the_other_or_has_no_closer_partner() {
        let texts = [
            "The fan shall not run.",
            "The fan shall run at night in the cellar until the damp air is gone from the walls.",
            "The fan shall run at noon in the cellar until the damp air is gone from the walls.",
            "The lamp shall glow red at noon.",
        ];
        let requirements = texts.map(|text| Requirement::new(text, text)).to_vec();
        let specification = Specification::new(requirements, &Glossary::default());
        let (vocabulary, pairs) = (Vocabulary::new(&specification), all_pairs(4));
        let assessor = Assessor::new(&vocabulary, None, &pairs);
        let promising: Vec<_> = pairs.iter().copied().filter(|&pair| assessor.is_promising(pair)).collect();
        assert_eq!(promising, [(0, 1), (0, 2), (1, 2), (2, 3)]);
        assert_eq!(assessor.triage(&pairs), pairs);
    }
}
