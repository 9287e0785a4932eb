//! Requirements that are checked together.

use itertools::Itertools;

use super::{Party, RequirementId, Requirements};

/// The shared requirements are checked again with each variant until that takes this many times the work of
/// checking everything once. Repeating them gives each variant the same context as a check of its own would.
const MAX_REPEATED_WORK: usize = 4;
/// Repeating fewer requirements than this costs too little to matter.
const MIN_REPEATED: usize = 2000;

/// Requirements that are checked together. Each list is sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Group {
    /// Any two may be compared.
    Whole(Vec<RequirementId>),
    /// Two may be compared only if they are on different sides.
    Across([Vec<RequirementId>; 2]),
    /// Their requirements and ours. A finding needs a member on each side, but a requirement is also compared with
    /// its own side, since the judge weighs a pair against the pairs around it.
    Documents([Vec<RequirementId>; 2]),
}

impl Group {
    /// Groups in which each variant's requirements meet each other and the `shared` ones, and no other variant's.
    pub(super) fn of_variants(variants: Vec<Vec<RequirementId>>, shared: Vec<RequirementId>) -> Vec<Self> {
        let (own, repeated) = (variants.iter().map(Vec::len).sum::<usize>(), variants.len() * shared.len());
        if variants.is_empty() {
            vec![Self::Whole(shared)]
        } else if repeated <= MIN_REPEATED.max(MAX_REPEATED_WORK * (own + shared.len())) {
            variants
                .into_iter()
                .map(|own| Self::Whole(own.into_iter().merge(shared.clone()).collect()))
                .collect()
        } else {
            let across = Self::Across([variants.iter().kmerge().dedup().copied().collect(), shared.clone()]);
            [Self::Whole(shared), across].into_iter().chain(variants.into_iter().map(Self::Whole)).collect()
        }
    }

    /// The groups that compare what this one does, but only between the two parties.
    pub fn between_parties(&self, all: &Requirements) -> Vec<Self> {
        let of = |party, side: &[RequirementId]| {
            side.iter().copied().filter(|&it| all[it].party == Some(party)).collect()
        };
        match self.sides() {
            [a, b] => vec![
                Self::Across([of(Party::Theirs, a), of(Party::Ours, b)]),
                Self::Across([of(Party::Ours, a), of(Party::Theirs, b)]),
            ],
            whole => vec![Self::Documents([Party::Theirs, Party::Ours].map(|party| of(party, &whole[0])))],
        }
    }

    /// The requirements of each side. A whole group has one side.
    pub fn sides(&self) -> &[Vec<RequirementId>] {
        match self {
            Self::Whole(all) => std::slice::from_ref(all),
            Self::Across(sides) | Self::Documents(sides) => sides,
        }
    }

    /// Whether these requirements may be in one finding of this group.
    pub fn compares(&self, requirements: &[RequirementId]) -> bool {
        let side = |it| self.sides().iter().position(|side| side.binary_search(it).is_ok());
        let sides: Option<Vec<_>> = requirements.iter().map(side).collect();
        sides.is_some_and(|sides| matches!(self, Self::Whole(_)) || !sides.iter().all_equal())
    }
}
