// What a query asks for comes back, however it was folded.
import { rankLines } from "../../kernel/index.ts";
import type { MarkedPart } from "../mark/index.ts";
import { isLoose, isStructured, revise, type Unit } from "../unit.ts";
import type { Folding } from "./folding.ts";

/** A word that a tenth of the lines have scores about this. A best match below it is no answer. */
const WEAK_SCORE = 3;
export const STRONG_RELEVANCE = 0.6;
/** A line that a rule has called noise must answer better than an ordinary one. */
const RELEVANCE_OF_NOISE = 0.8;
export const FEW_ANSWERS = 12;
/** Past this many look-alikes, a word that all of them share does not single out any. */
const MOST_ANSWERS_OF_A_KIND = 60;
const MOST_GUESSED_ANSWERS = 3;
/** The failures answer "which tests fail". Its words would only find passing tests that have them in their names. */
const ABOUT_FAILURES =
  /(?<![\w./-])(?:fail(?:s|ed|ing|ures?)?|errors?|tests?|specs?|scenarios?|assertions?)(?![\w./-])/gi;

/** Per row, how well it answers the query, from 0 to 1. */
export function relevanceOf({ part: { lines, options }, units, findings }: MarkedPart): Float32Array {
  const size = lines.texts.length;
  if (!options.query || units.every(isStructured)) return new Float32Array(size);
  const hasFailures = findings.some(({ severity }) => severity === "failure");
  const scores = rankLines(lines.texts, hasFailures ? options.query.replace(ABOUT_FAILURES, " ") : options.query);
  const best = scores.reduce((most, score) => Math.max(most, score), Math.min(WEAK_SCORE, Math.log(size + 1) / 2));
  // A library's frames are full of general words, such as "request".
  const isPassedOver = (unit: Unit): boolean => isStructured(unit) || (hasFailures && unit.kind === "library-frame");
  return scores.map((score, row) => (isPassedOver(units[row]) ? 0 : score / best));
}

/** The rows that answer well, best first. */
export function answersAmong(relevance: Float32Array): number[] {
  if (!relevance.includes(1)) return [];
  const rows = [...relevance.keys()].filter((row) => relevance[row] >= STRONG_RELEVANCE);
  return rows.sort((a, b) => relevance[b] - relevance[a]);
}

/** Returns the rows that it brought back. */
export function bringBackAnswers(folding: Folding, answers: readonly number[], relevance: Float32Array): number[] {
  const { units, marked } = folding;
  const isOpen = (row: number): boolean => {
    const { tier, kind } = units[row];
    if (tier === "must" || tier === "complete") return false;
    return isLoose(units[row]) || kind === "detail" || relevance[row] >= RELEVANCE_OF_NOISE;
  };
  // A guess may only add lines, so the selector gives its answers room of their own.
  if (marked.part.options.queryIsGuess) return answers.filter(isOpen).slice(0, MOST_GUESSED_ANSWERS);
  const kindOf = (row: number): unknown => (marked.texts[row] && folding.folds.twins[row]) || units[row].kind;
  const rows = [...Map.groupBy(answers.filter(isOpen), kindOf).values()].flatMap((group) => {
    const isNoise = !isLoose(units[group[0]]) && units[group[0]].kind !== "folded";
    return group.length > MOST_ANSWERS_OF_A_KIND || isNoise ? group.slice(0, FEW_ANSWERS) : group;
  });
  for (const row of rows) revise(units, row, { tier: "wanted", prior: 2 * relevance[row] });
  return rows;
}
