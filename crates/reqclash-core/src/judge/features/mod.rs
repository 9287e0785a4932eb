//! The evidence about a pair, as numbers. None depends on which of the two comes first.

mod contrast;
mod measure;
mod neighbours;

pub(super) use neighbours::{NearestNeighbours, add_cluster_features};

/// Maps 0..∞ to 0..1.
fn saturate(value: f32) -> f32 {
    value / (1.0 + value)
}

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What the classifier decides from. Most lie between 0 and 1, and one that is missing is 0.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Features { $($(#[$doc])* pub(super) $name: f32,)* }

        impl Features {
            /// The name of each value.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// In the order of [`Self::NAMES`].
            pub fn values(&self) -> [f32; Self::NAMES.len()] {
                [$(self.$name),*]
            }
        }
    };
}

// The order is that of the weights in `data/weights.json`.
features! {
    // The whole texts.
    /// The share of a text's word weight that the other text covers, for the text where it is lower.
    text_coverage_worse,
    /// The share of a text's word weight that the other text covers, for the text where it is higher.
    text_coverage_better,
    /// The share of adjacent term pairs that both texts have. It is high for a copy, and for a template.
    same_wording,
    /// The total weight of the words that both have.
    shared_weight,

    // Edits, and the other candidates.
    /// How much closer the two are than either is to a third, scaled down by a rule on conflict, limits or strength.
    closeness_margin,
    /// The share of the shorter text, function words included, that lies before or after all differences.
    common_ends,
    /// Whether only one run of at most three words differs, scaled by the length of the rest.
    one_edit,
    /// How strongly rules relate both to one third statement, for the best such statement.
    common_partner,
    /// How many third statements rules relate to both, weighted by strength.
    common_partners,
    /// How many third statements rules relate to each, for the one that has fewer.
    other_partners,
    /// `same_wording`, reduced for each term that differs.
    few_edits,
    /// `few_edits`, scaled by `shared_weight`, since short texts are often alike by chance.
    long_copy,
    /// `few_edits`, if a word that differs is used in no other statement.
    novel_edit,
    /// The margin to the closest third statement as a share of its distance, times `same_wording`.
    relative_margin,
    /// Whether each is the other's closest candidate.
    mutually_closest,
    /// `relative_margin` times `one_edit`.
    mutual_edit,
    /// How many others are about as close, scaled down by a rule on conflict, limits or strength.
    close_neighbours,

    // What the two compared clauses demand.
    /// The coverage of the clause without its conditions, for the side where it is lower.
    effect_coverage_worse,
    /// The coverage of the clause without its conditions, for the side where it is higher.
    effect_coverage_better,
    /// How much of one action is in the other.
    action_coverage,
    /// How much the actors differ, if both name one.
    actors_differ,
    /// Whether both only state an ability.
    both_are_abilities,
    /// Whether both are negated.
    both_negated,
    /// Whether exactly one is negated, and by a verb such as "stop".
    negated_by_verb,
    /// Whether exactly one is negated, and has a condition that the other lacks.
    negated_as_exception,
    /// `action_coverage` squared, if a prohibition has no word or condition that the demand lacks.
    general_prohibition,
    /// Whether either text has a placeholder such as "TBD".
    has_placeholder,

    // The limits.
    /// Whether the limits that differ all overlap in part, as "at least 2" and "at most 5" do.
    limits_compatible,
    /// Whether no value meets two limits of one dimension.
    limits_disjoint,
    /// Whether no two limits are disjoint, and one is tighter than the other.
    limits_nested,
    /// Whether the two texts have an equal quantity.
    limits_equal,

    // The conditions.
    /// Whether exactly one has a condition.
    one_conditional,
    /// Whether both have a condition.
    both_conditional,
    /// Whether both have conditions, and the same ones.
    same_situation,
    /// Whether each has a condition that the other lacks, with no overlapping thresholds.
    separate_situations,

        /// Whether exactly one says "all" or "every".
    one_says_all,

    // The rules. Each `rule_` value is a clash's support, reduced by any contrast outside the clash.
    /// One forbids what the other demands.
    rule_negation,
    /// The two demand opposite actions or states.
    rule_opposite,
    /// Two limits or rates conflict.
    rule_limit_conflict,
    /// The two give one property different values.
    rule_value,
    /// One goes beyond the actor, value or situation that the other's "only" permits.
    rule_permission,
    /// The two put the same steps in opposite orders.
    rule_order,
    /// One relies on a thing that the other says must not exist.
    rule_presupposition,
    /// Two limits, rates or quantifiers differ, but can both be met.
    rule_limit_mismatch,
    /// One requires what the other only recommends or permits.
    rule_strength,
    /// One adds an item, a qualifier or a condition to the other.
    rule_scope,
    /// The two say the same.
    rule_restatement,
    /// The highest value of any rule that proposes a conflict.
    any_conflict_rule,
    /// The highest squared value of a rule that proposes a conflict, if the two clauses apply together.
    squared_support_conflict,
    /// The highest squared value of a rule that proposes another verdict, if the two clauses apply together.
    squared_support_other,

    // The embeddings.
    /// The cosine of the whole texts.
    text_cosine,

    // The entailment model.
    /// Its log-odds of a conflict against neutral.
    model_conflict,
    /// Its log-odds of a mismatch against neutral.
    model_mismatch,
    /// Its log-odds of a duplicate against neutral.
    model_duplicate,

    // The result before the entailment model was asked.
    /// The log-odds of a conflict against neutral.
    prior_conflict,
    /// The log-odds of a mismatch against neutral.
    prior_mismatch,
    /// The log-odds of a duplicate against neutral.
    prior_duplicate,
}
