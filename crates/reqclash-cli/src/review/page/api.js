// The server's API and the types of its responses. URLs are relative, so each includes the page's token.

import { ownState } from './storage.js';

/**
 * @typedef {'confirmed' | 'false-alarm' | 'accepted'} State
 * @typedef {{ state: State, by: string, at: string, why: string }} Decision
 * @typedef {{ id: string, text: string, source: string, location?: string, party?: string,
 *   spans?: [number, number][] }} Side
 * @typedef {{ removed: [number, number][], now: Side | null }} Edit
 * @typedef {Sides<Side> & { fingerprint: string, verdict: string, decision: Decision, edits: Edit[] }} PastFinding
 * @typedef {Sides<Side> & { reason: string }} Unjudged
 * @typedef {{ id: string, status: 'new' | 'known' | 'reopened' | 'gone', decision: Decision | null }} FindingStatus
 * @typedef {Sides<Side> & FindingStatus & {
 *   fingerprint: string, group: number, verdict: string, kind: string, confidence: number,
 *   decided_by: string, reason: string, situation: string | null, lapsed: PastFinding[], reworded: boolean
 * }} Finding
 * @typedef {{ seconds: number, wh: number | null, g_co2e: number | null, method: string }} Cost
 * @typedef {Cost & {
 *   stages: (Cost & { name: string })[], every_pair: Cost | null, assumptions: string[]
 * }} Footprint
 * @typedef {{
 *   requirements: number, possible_pairs: number, candidates: number, model_judged: number, never_examined: number
 * }} Counts
 * @typedef {{
 *   findings: Finding[], resolved: PastFinding[], unexamined: PastFinding[], not_judged: Unjudged[],
 *   unread: { location: string, reason: string }[], stopped: string | null,
 *   counts: Counts, inputs: { source: string, party?: string }[], notices: string[], footprint: Footprint,
 *   against: { theirs: number, ours: number, unmatched: Side[] } | null,
 *   since: { version: string, unchanged: number, removed: Finding[] } | null,
 *   nearest: (Side & { similarity: number })[] | null, would_resolve: Finding[] | null
 * }} Report
 * @typedef {{ name: string, count: number, example: Side }} Name
 * @typedef {{ min: number | null, max: number | null, requirement: Side }} StatedValue
 * @typedef {{ name: string, dimension: string, unit: string, values: StatedValue[] }} RepeatedQuantity
 * @typedef {{ report: Report, reviewer: string, file: string, check: number }} Overview
 * @typedef {{ check: number, decisions: number, checking: boolean, problem: string | null }} Progress
 * @typedef {{ text: string, role: string, entities: string[] }} Phrase
 * @typedef {{ id: string, text: string, phrases: Phrase[] }} Requirement
 * @typedef {Sides<Requirement> & { neighbours: Requirement[] }} Neighbourhood
 */

/**
 * @template S
 * @typedef {{ a: S, b: S, others?: S[] }} Sides
 */

/** Every requirement of a finding, a past finding or a neighbourhood. @template S @param {Sides<S>} sides */
export const sidesOf = ({ a, b, others = [] }) => [a, b, ...others];

/** The server keeps a history for each window. */
const WINDOW = `?window=${ownState('window', { id: crypto.randomUUID() }).id}`;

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

/** @type {() => Promise<Progress>} */
export const progress = () => call('progress');

/** One for each finding, in the report's order. @type {() => Promise<FindingStatus[]>} */
export const statuses = () => call('standings');

/** @type {(finding: Finding) => Promise<Neighbourhood>} */
export const neighbourhood = ({ id }) => call(`neighbourhood?finding=${id}`);

/**
 * Returns the finding's id. It fails if the stored decision is not the one that it `replaces`.
 * @type {(finding: string, state: State | null, why: string, replaces: Decision | null) => Promise<string>}
 */
export const decide = (finding, state, why, replaces) => call(`decide${WINDOW}`, { finding, state, why, replaces });

/** Returns the id of the finding that changed back. @type {() => Promise<string>} */
export const undo = () => call(`undo${WINDOW}`, {});

/** @type {(ids: string[]) => Promise<Finding>} */
export const preview = (ids) => call('preview', { ids });

/** Returns the finding's id, if the review lists it. @type {(ids: string[], why: string) => Promise<string | null>} */
export const add = (ids, why) => call(`add${WINDOW}`, { ids, why });

/** @type {(text: string, replaces: string | null) => Promise<Report>} */
export const ask = (text, replaces) => call('ask', { text, replaces });

/** @type {() => Promise<{ names: Name[][], quantities: RepeatedQuantity[] }>} */
export const terms = () => call('terms');

/** Returns the glossary's path, once the check has run again. @type {(names: [string, string]) => Promise<string>} */
export const addSynonyms = (names) => call('synonyms', { names });
