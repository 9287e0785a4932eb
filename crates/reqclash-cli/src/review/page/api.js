// The server's API and the types of its responses. URLs are relative, so each includes the page's token.

/**
 * @typedef {'confirmed' | 'false-alarm' | 'accepted'} State
 * @typedef {{ state: State, by: string, at: string, why: string }} Decision
 * @typedef {{ id: string, text: string, source: string, location?: string, spans?: [number, number][] }} Side
 * @typedef {Sides<Side> & { verdict: string, decision: Decision }} PastFinding
 * @typedef {Sides<Side> & { reason: string }} Unjudged
 * @typedef {{ id: string, status: 'new' | 'known' | 'reopened', decision: Decision | null }} FindingStatus
 * @typedef {Sides<Side> & FindingStatus & {
 *   fingerprint: string, group: number, verdict: string, kind: string, confidence: number,
 *   decided_by: string, reason: string, situation: string | null, lapsed: PastFinding[]
 * }} Finding
 * @typedef {{ seconds: number, wh: number | null, g_co2e: number | null, method: string }} Cost
 * @typedef {Cost & {
 *   stages: (Cost & { name: string })[], every_pair: Cost | null, assumptions: string[]
 * }} Footprint
 * @typedef {{
 *   requirements: number, possible_pairs: number, candidates: number, model_judged: number
 * }} Counts
 * @typedef {{
 *   findings: Finding[], resolved: PastFinding[], unexamined: PastFinding[], not_judged: Unjudged[],
 *   unread: { location: string, reason: string }[], stopped: string | null,
 *   counts: Counts, inputs: { source: string }[], notices: string[], footprint: Footprint
 * }} Report
 * @typedef {{ name: string, count: number, example: Side }} Name
 * @typedef {{ min: number | null, max: number | null, requirement: Side }} StatedValue
 * @typedef {{ name: string, dimension: string, unit: string, values: StatedValue[] }} RepeatedQuantity
 * @typedef {{ report: Report, reviewer: string, file: string }} Overview
 * @typedef {{ id: string, text: string, entities: { name: string, role: string }[] }} Requirement
 * @typedef {Sides<Requirement> & { neighbours: Requirement[] }} Neighbourhood
 */

/**
 * @template S
 * @typedef {{ a: S, b: S, others?: S[] }} Sides
 */

/** Every requirement of a finding, a past finding or a neighbourhood. @template S @param {Sides<S>} sides */
export const sidesOf = ({ a, b, others = [] }) => [a, b, ...others];

/** @param {string} path @param {object} [body] */
async function call(path, body) {
  const headers = { 'content-type': 'application/json' };
  const options = body && { method: 'POST', headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error('reqclash does not answer; start the review again, and open the new address');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {() => Promise<Overview>} */
export const overview = () => call('overview');

/** One for each finding, in the report's order. @type {() => Promise<FindingStatus[]>} */
export const statuses = () => call('standings');

/** @type {(finding: Finding) => Promise<Neighbourhood>} */
export const neighbourhood = ({ id }) => call(`neighbourhood?finding=${id}`);

/** Returns the finding's id. @type {(finding: Finding, state: State | null, why: string) => Promise<string>} */
export const decide = ({ id }, state, why) => call('decide', { finding: id, state, why });

/** Returns the id of the finding that changed back. @type {() => Promise<string>} */
export const undo = () => call('undo', {});

/** @type {(text: string) => Promise<Report>} */
export const ask = (text) => call('ask', { text });

/** @type {() => Promise<{ names: Name[][], quantities: RepeatedQuantity[] }>} */
export const terms = () => call('terms');

/** Returns the glossary's path, once the check has run again. @type {(names: [string, string]) => Promise<string>} */
export const addSynonyms = (names) => call('synonyms', { names });
