//! Every Cypher statement that is sent. Only the labels and relationship types of roles are formatted into a
//! statement, and all other values are parameters.
//!
//! The nodes and relationships that reqclash makes have the property `reqclash`, whose value is the namespace.
//! No others are matched.

use reqclash_core::frame::Role;

pub(super) const PING: &str = "RETURN 1";

pub(super) const SCHEMA: [&str; 4] = [
    "CREATE CONSTRAINT reqclash_requirement_key IF NOT EXISTS FOR (n:Requirement) REQUIRE n.reqclash_key IS UNIQUE",
    "CREATE CONSTRAINT reqclash_entity_key IF NOT EXISTS FOR (n:Entity) REQUIRE n.reqclash_key IS UNIQUE",
    "CREATE INDEX reqclash_requirement IF NOT EXISTS FOR (n:Requirement) ON (n.reqclash)",
    "CREATE INDEX reqclash_entity IF NOT EXISTS FOR (n:Entity) ON (n.reqclash)",
];

pub(super) const VERSIONS: &str = "
    MATCH (r:Requirement {reqclash: $namespace}) WHERE r.deleted IS NULL
    RETURN r.reqclash_key AS key, r.reqclash_version AS version";

/// The first step of a write. Only the last step sets a valid version, so an interrupted write can be detected.
pub(super) const INVALIDATE_REQUIREMENTS: &str = "
    UNWIND $rows AS row
    MERGE (r:Requirement {reqclash_key: row.key})
    SET r.reqclash = $namespace, r.reqclash_version = -1
    REMOVE r.deleted";

pub(super) const DELETE_RELATIONSHIPS: &str = "
    UNWIND $rows AS row
    MATCH (r:Requirement {reqclash_key: row.key})
    MATCH (r)-[edge]->() WHERE edge.reqclash = $namespace
    DELETE edge";

pub(super) const MERGE_ENTITIES: &str = "
    UNWIND $rows AS row
    MERGE (e:Entity {reqclash_key: row.key})
    SET e.reqclash = $namespace, e.name = row.name";

pub(super) const SET_PROPERTIES: &str = "
    UNWIND $rows AS row
    MATCH (r:Requirement {reqclash_key: row.key})
    SET r.id = row.ids[0], r.ids = row.ids, r.text = row.text, r.content = row.content,
        r.reqclash_version = row.version";

pub(super) const MARK_DELETED: &str = "
    UNWIND $rows AS row
    MATCH (r:Requirement {reqclash_key: row.key})
    SET r.deleted = true";

/// A node is kept for as long as it has a relationship that another application made.
pub(super) const DELETE_UNUSED: [&str; 2] = [
    "MATCH (r:Requirement {reqclash: $namespace}) WHERE r.deleted IS NOT NULL AND NOT (r)--() DELETE r",
    "MATCH (e:Entity {reqclash: $namespace}) WHERE NOT (e)--() DELETE e",
];

pub(super) const SEARCH: &str = include_str!("search.cypher");

/// The relationship type of a role, such as `HAS_ACTOR`.
pub(super) fn relationship(role: Role) -> String {
    format!("HAS_{role:?}").to_uppercase()
}

pub(super) fn link(role: Role) -> String {
    format!(
        "UNWIND $rows AS row
        MATCH (r:Requirement {{reqclash_key: row.key}})
        MATCH (e:Entity {{reqclash_key: row.entity}})
        CREATE (r)-[:{} {{reqclash: $namespace}}]->(e)",
        relationship(role)
    )
}

/// Adds a role's label to the entities that have the role, and removes it from the others.
pub(super) fn label(role: Role) -> [String; 2] {
    let (entities, has_role) =
        ("MATCH (e:Entity {reqclash: $namespace})", format!("(e)<-[:{}]-()", relationship(role)));
    [
        format!("{entities} WHERE NOT e:{role:?} AND {has_role} SET e:{role:?}"),
        format!("{entities} WHERE e:{role:?} AND NOT {has_role} REMOVE e:{role:?}"),
    ]
}
