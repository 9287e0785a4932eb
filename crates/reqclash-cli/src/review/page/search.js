// The findings that match a search. A whole id comes first, and other words match where a word begins.

/** @import { Finding } from './api.js' */
import { sidesOf } from './api.js';

/** A shorter piece of a fingerprint or of a file's name would match by accident. */
const MIN_CODE_LENGTH = 6;

/** The names that a finding answers to. "7" is short for F7. @param {Finding} finding */
const idsOf = (finding) =>
  [finding.id, finding.id.slice(1), ...sidesOf(finding).map((it) => it.id)].map((it) => it.toLowerCase());

/** @param {Finding} finding */
function wordsOf(finding) {
  const { reason, verdict, kind, status, decision } = finding;
  const sides = sidesOf(finding).flatMap((it) => [it.id, it.text]);
  const standing = [decision?.state ?? status, decision?.state.replace('-', ' '), decision?.why, decision?.by];
  return [...sides, reason, verdict, kind, ...standing].join('\n');
}

/** @param {Finding} finding */
const codesOf = (finding) => [finding.fingerprint, ...sidesOf(finding).map((it) => it.location)].join('\n');

/** Matches the term where a word or a number begins. @param {string} term */
function pattern(term) {
  const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  if (/^\d+$/.test(term)) return new RegExp(`(?<![\\d.])${literal}(?!\\.?\\d)`, 'u');
  return new RegExp(/^[a-z]/.test(term) ? `(?<![a-z])${literal}` : literal, 'iu');
}

/** @param {Finding[]} findings @param {string} query @returns {Finding[]} The best matches first. */
export function search(findings, query) {
  const terms = query.toLowerCase().split(/[\s,;·]+/).filter(Boolean).map((term) => ({ term, test: pattern(term) }));
  if (!terms.length) return findings;
  const ranked = findings.flatMap((finding) => {
    const [ids, words] = [idsOf(finding), wordsOf(finding)];
    const others = terms.filter(({ term }) => !ids.includes(term));
    const isMatch = others.every(({ term, test }) =>
      test.test(words) || (term.length >= MIN_CODE_LENGTH && test.test(codesOf(finding))));
    return isMatch ? [{ finding, rank: others.length }] : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map((it) => it.finding);
}
