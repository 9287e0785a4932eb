//! Algorithm 1 on a graph small enough to work out by hand.

use reqclash_core::retrieve::{Graph, GraphSettings, NeighbourSearch, Weighting, candidates};
use reqclash_core::spec::RequirementId;

use crate::specification;

/// The first two are the pair of the paper's Figure 2. Their entities and roles:
///
/// | | |
/// |---|---|
/// | 0 | uav (actor), land (action), automatically (attribute); pilot, communication, restored, estimated, flight, time, lapsed (conditions) |
/// | 1 | the same, with lost and remaining for restored and lapsed |
/// | 2 | pilot (actor), inspect (action), uav, battery (objects) |
/// | 3 | dock (actor), charge (action), battery (object) |
/// | 4 | hangar (object), heated (action): linked to nothing |
const TEXTS: [&str; 5] = [
    "The UAV shall land automatically when Pilot communication is restored and estimated flight time lapsed is more than 5 minutes",
    "The UAV shall land automatically when Pilot communication is lost and the estimated flight time remaining is more than 5 minutes",
    "The Pilot shall inspect the UAV battery.",
    "The dock shall charge the battery.",
    "The hangar shall be heated.",
];

#[track_caller]
fn assert_scores(weighting: Weighting, hops: usize, expected: &[(usize, f32)]) {
    let specification = specification(&TEXTS);
    let graph =
        Graph::new(&specification, GraphSettings { alpha: 2.0, beta: 1.0, gamma: 4.0, hops, weighting });
    let found = graph.neighbours(specification.statement_of(RequirementId::new(0)).unwrap(), 4);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (found, (requirement, score)) in found.iter().zip(expected) {
        assert_eq!(specification.statement(found.statement).first().index(), *requirement);
        assert!((found.score - score).abs() < 1e-4, "{found:?} should score {score}");
    }
}

#[test]
fn equation_1_counts_shared_entities_matching_roles_and_distance() {
    // 1 shares 8 entities, which match in all 4 of their roles: 2·8 + 1·4 + 4/2.
    // 2 shares uav and pilot, both in other roles: 2·2 + 1·0 + 4/2.
    assert_scores(Weighting::Uniform, 1, &[(1, 22.0), (2, 6.0)]);
}

#[test]
fn a_second_hop_reaches_through_a_third_requirement() {
    // 3 shares nothing with 0, and lies four edges away by 2 and its battery: 4/4.
    assert_scores(Weighting::Uniform, 2, &[(1, 22.0), (2, 6.0), (3, 1.0)]);
}

#[test]
fn inverse_frequency_favours_rare_entities_and_conditions() {
    // 1: uav 1/3, land 1/2, automatically 1/2, pilot 2.5/3, and four more conditions at 2.5/2 make 43/6.
    //    The highest weights in each role make 1/3 + 1/2 + 1/2 + 2.5/2 = 31/12.
    // 2: uav 1/3 and pilot 1/3.
    assert_scores(
        Weighting::InverseFrequency,
        1,
        &[(1, 2.0 * 43.0 / 6.0 + 31.0 / 12.0 + 2.0), (2, 2.0 * 2.0 / 3.0 + 2.0)],
    );
}

#[test]
fn where_every_entity_is_a_hub_each_statement_still_gets_exactly_k() {
    let texts: Vec<_> = (0..3000).map(|number| format!("The system shall log signal S{number}.")).collect();
    let specification = specification(&texts);
    let (graph, all) =
        (Graph::new(&specification, GraphSettings::default()), Vec::from_iter(specification.ids()));
    assert!(all.iter().all(|&at| graph.neighbours(at, 3).len() == 3));
    assert!(candidates(&graph, &all, None).len() <= 30 * texts.len());
}
