// One hop of Algorithm 1 for many statements. Each lead is an entity of the statement that its walk starts from.
UNWIND $leads AS lead
MATCH (entity:Entity {reqclash_key: lead.entity})
MATCH (entity)<-[edge]-(other:Requirement)
WHERE edge.reqclash = $namespace
  AND other.reqclash_key <> lead.own
  AND ($is_all OR $within[other.reqclash_key] IS NOT NULL)
// Each shared entity once, with the roles that it has on both sides.
WITH lead.walk AS walk, lead.entity AS entity, other.reqclash_key AS key, other.content AS content,
  max(CASE WHEN type(edge) = 'HAS_CONDITION' THEN lead.weight_in_condition ELSE lead.weight END) AS weight,
  collect(CASE WHEN type(edge) IN lead.roles THEN type(edge) ELSE '' END) AS roles
// A role counts once, by its weightiest entity. The weights have 24 bits, so no sum depends on its order.
WITH walk, key, content, sum(weight) AS shared,
  max(CASE WHEN 'HAS_ACTOR' IN roles THEN weight ELSE 0.0 END) AS actor,
  max(CASE WHEN 'HAS_ACTION' IN roles THEN weight ELSE 0.0 END) AS action,
  max(CASE WHEN 'HAS_OBJECT' IN roles THEN weight ELSE 0.0 END) AS object,
  max(CASE WHEN 'HAS_ATTRIBUTE' IN roles THEN weight ELSE 0.0 END) AS attribute,
  max(CASE WHEN 'HAS_CONDITION' IN roles THEN weight ELSE 0.0 END) AS condition
WITH walk, key, content, shared, actor + action + object + attribute + condition AS roles, $walks[walk] AS own
ORDER BY shared DESC, content
// Equation 1.
WITH walk, collect({key: key, score: own.alpha * shared + own.beta * roles + own.nearness}) AS reached
UNWIND reached[0..$walks[walk].shortlist] AS candidate
WITH walk, candidate.key AS key, candidate.score AS score
// A step of its own, or each row that is sorted would still hold the whole list.
WITH walk, key, score ORDER BY score DESC
WITH walk, collect({key: key, score: score}) AS ranked
WITH walk, ranked, coalesce(ranked[$walks[walk].keep - 1].score, 0.0) * (1.0 - $tie) AS least
RETURN walk, [it IN ranked WHERE it.score >= least | it.key] AS keys
