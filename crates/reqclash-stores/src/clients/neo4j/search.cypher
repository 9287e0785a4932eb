// One hop of Algorithm 1 for many statements. Each `via` is an entity of the statement that the `nth` query is about.
UNWIND $entities AS via
MATCH (entity:Entity {reqclash_key: via.entity})
MATCH (entity)<-[edge]-(other:Requirement)
WHERE edge.reqclash = $namespace
// This leaves one row for each shared entity, with the roles that it has in both statements. Grouping by nodes is
// faster than by their texts.
WITH via.nth AS nth, entity, other,
  max(CASE WHEN type(edge) = 'HAS_CONDITION' THEN via.weight_in_condition ELSE via.weight END) AS weight,
  collect(CASE WHEN type(edge) IN via.roles THEN type(edge) ELSE '' END) AS roles
// A role counts once, with the highest weight among its entities.
// The weights have 24 bits, so no sum depends on its order.
WITH nth, other, sum(weight) AS shared,
  max(CASE WHEN 'HAS_ACTOR' IN roles THEN weight ELSE 0.0 END) AS actor,
  max(CASE WHEN 'HAS_ACTION' IN roles THEN weight ELSE 0.0 END) AS action,
  max(CASE WHEN 'HAS_OBJECT' IN roles THEN weight ELSE 0.0 END) AS object,
  max(CASE WHEN 'HAS_ATTRIBUTE' IN roles THEN weight ELSE 0.0 END) AS attribute,
  max(CASE WHEN 'HAS_CONDITION' IN roles THEN weight ELSE 0.0 END) AS condition
WITH nth, other.reqclash_key AS key, other.content AS content, shared,
  actor + action + object + attribute + condition AS roles, $queries[nth] AS own
WHERE key <> own.key AND ($is_all OR $within[key] IS NOT NULL)
WITH nth, key, content, shared, roles, own
ORDER BY nth, shared DESC, content
// The score is that of Equation 1.
WITH nth, collect({key: key, score: own.alpha * shared + own.beta * roles + own.nearness}) AS reached
UNWIND reached[0..$queries[nth].shortlist] AS candidate
WITH nth, candidate.key AS key, candidate.score AS score
// Sorting is a separate step. Otherwise each sorted row would still hold the whole list.
WITH nth, key, score ORDER BY score DESC
WITH nth, collect({key: key, score: score}) AS ranked
WITH nth, ranked, coalesce(ranked[$queries[nth].keep - 1].score, 0.0) * (1.0 - $tie) AS least
RETURN nth, [it IN ranked WHERE it.score >= least | it.key] AS keys
