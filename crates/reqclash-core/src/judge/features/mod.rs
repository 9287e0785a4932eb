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

features! {
    /// How much of the text that is answered worse, and of the one answered better, is in the other.
    text_cover_worse,
    text_cover_better,
    /// The share of adjacent word pairs that both texts have: high for a copy, and for a template.
    same_wording,
    /// How much telling vocabulary the two share, in absolute terms.
    shared_weight,
    /// How much closer the two are to each other than either is to any third. Siblings come in crowds.
    lead,
    /// The share of the shorter text, grammar included, that lies before or after all differences.
    common_ends,
    /// One run of at most three words is all that differs.
    one_edit,
    /// How far the two take part in other proven findings: with one and the same third, with
    /// several such, and with any. Drafts of one requirement come in clusters.
    common_partner,
    common_partners,
    other_partners,
    /// One only adds words to the other.
    only_adds,
    /// 1 if the two have the same terms, and falling with each that differs.
    few_edits,
    /// The same, for a text long enough that the likeness is no accident.
    long_copy,
    /// In a copy, a word that differs is used nowhere else. Siblings differ in names that recur.
    novel_edit,
    /// The lead as a share of the distance to the third.
    relative_lead,
    /// Each is the other's closest; and then, a single edit.
    mutual,
    mutual_edit,
    /// How many others are about as close to them, where no rule on limits or polarity has fired.
    close_neighbours,



    effect_cover_worse,
    effect_cover_better,
    action_cover,
    object_cover_worse,
    object_cover_better,
    /// Both name an actor, and not the same one.
    actors_differ,
    both_enable,
    both_deny,
    /// The one ban comes from a verb such as "stop", or holds only under a condition that the other lacks.
    denies_by_verb,
    denies_as_exception,
    /// The ban has no condition, and the other does all that it names.
    blanket_ban,


    has_placeholder,

    /// How unlike the swapped words are, by the role in which they stand.
    swap_action,
    swap_object,
    swap_attribute,
    swap_modifier,
    swap_label,
    swap_distinct,
    swap_established,
    /// Opposites that pick out different things: the inlet valve, the outlet valve.
    opposite_things,
    /// Each side has a name that the other lacks.
    names_differ,
    /// The weight of the words that one side lacks, on the side with fewer of them.
    extra_on_both,
    limits_compatible,
    limits_equal,

    one_conditional,
    both_conditional,
    same_situation,
    nested_situation,
    separate_situations,
    situation_cover,
    situation_lookalikes,
    situation_overlaps,
    situation_unnamed,
    /// The same demand, made for different occasions.
    same_effect_elsewhere,

    /// The surest difference between things named, and how many there are.
    contrast,
    contrasts,
    /// Just one of the two says "all" or "every".
    one_says_all,

    /// The support of each rule that fired, less what other differences explain away.
    rule_negation,
    rule_opposite,
    rule_bound,
    rule_value,
    rule_permission,
    rule_reserved_actor,

    rule_order,
    rule_presupposition,
    rule_limit,
    rule_strength,
    rule_scope,
    rule_restatement,
    any_conflict_rule,
    /// The best of those where the two surely apply together, for a conflict and for any other verdict.
    proven_conflict,
    proven_other,
    /// A conflict rule fired, and another difference explains it away.
    explained_away,


    /// Cosines of the embeddings.
    text_cosine,
    effect_cosine,
    situation_cosine,

    /// The lower and the higher of the entailment model's two directions.
    contradiction_low,
    contradiction_high,
    entailment_low,
    entailment_high,
    /// The higher contradiction, where something else would explain it or a rule backs it.
    contradiction_elsewhere,
    contradiction_by_contrast,
    contradiction_by_rule,
    /// The same for conditions that agree, and the higher entailment for conditions that do not.
    contradiction_together,
    entailment_elsewhere,

    /// The log-odds of each verdict against neutral before the entailment model was asked.
    prior_conflict,
    prior_mismatch,
    prior_duplicate,

}
