// Groups the units that repeat, look alike or share a cause, and settles which of them must stay.
import { Precedence } from "../mark/draft.ts";
import type { Finding } from "../mark/finding.ts";
import type { MarkedPart } from "../mark/index.ts";
import { isNarrow } from "../shapes/data/answers.ts";
import { revise, unitOf } from "../unit.ts";
import { answersAmong, bringBackAnswers, FEW_ANSWERS, relevanceOf } from "./answers.ts";
import { keepEndings, thinSummaries } from "./endings.ts";
import { foldFailures } from "./failures.ts";
import { Folding, type Group } from "./folding.ts";
import { foldUnknownLines } from "./lines.ts";
import { linkContext } from "./records.ts";
import { hideRestatements } from "./restatements.ts";
import { foldWarnings } from "./warnings.ts";

const FAILURES_IN_FULL = 3;
const NAMES_SHARE = 0.7;

export interface FoldedPart extends MarkedPart {
  groups: readonly Group[];
  foldedInto: ReadonlyMap<Finding, Finding>;
  restatements: ReadonlySet<Finding>;
  /** Per row, how well it answers the query, from 0 to 1. */
  relevance: Float32Array;
  /** The rows that best answer a query that was only guessed. */
  guesses: readonly number[];
  /** Per row, the first row of its template and how unusual it is there. Nothing if no line needed them. */
  folds?: Folding["folds"];
}

/** Returns the rows that were brought back for the query. */
function foldAll(folding: Folding, relevance: Float32Array): number[] {
  const bySeverity = Map.groupBy(hideRestatements(folding), ({ severity }) => severity);
  for (const severity of ["failure", "doubted", "item"] as const) foldFailures(folding, bySeverity.get(severity) ?? []);
  foldWarnings(folding, bySeverity.get("warning") ?? [], bySeverity.has("failure"));
  thinSummaries(folding);

  const { query = "", queryIsGuess } = folding.marked.part.options;
  const answers = answersAmong(relevance);
  foldUnknownLines(folding, !queryIsGuess && answers.length > 0 && answers.length <= FEW_ANSWERS && isNarrow(query));
  const broughtBack = bringBackAnswers(folding, answers, relevance);
  linkContext(folding, broughtBack);
  keepEndings(folding);
  return broughtBack;
}

export function fold(marked: MarkedPart): FoldedPart {
  const { part } = marked;
  const folding = new Folding(marked);
  const relevance = relevanceOf(marked);
  const broughtBack = part.passes || part.options.lossless ? [] : foldAll(folding, relevance);
  const guesses = part.options.queryIsGuess ? broughtBack : [];
  const { groups, foldedInto, restatements } = folding;
  // A small part is marked only so that its failures are known.
  const units =
    part.passes === "small"
      ? marked.texts.map((_, row) => unitOf([row], marked.units[row].kind, "must", { owner: marked.units[row].owner }))
      : folding.units;
  const folds = units.some(({ tier }) => tier === "optional") ? folding.folds : undefined;
  return { ...marked, units, groups, foldedInto, restatements, relevance, guesses, folds };
}

/** Promise 3 under the host's size limit: the first few failures stay in full, and one note names or counts the others. */
export function foldToNames(folded: FoldedPart, maxChars: number): FoldedPart {
  const failures = folded.findings.filter(({ severity }) => severity === "failure");
  const inFull = failures.filter((finding) => !folded.foldedInto.has(finding)).slice(0, FAILURES_IN_FULL);
  if (!inFull.length) return folded;
  const [units, foldedInto, shown] = [folded.units.slice(), new Map(folded.foldedInto), inFull[inFull.length - 1]];
  const others = failures.filter((finding) => !inFull.includes(finding));
  for (const finding of others) {
    foldedInto.set(finding, shown);
    for (let row = finding.first; row <= finding.last; row++) revise(units, row, { kind: "folded", tier: "hidden" });
  }
  for (const row of inFull.flatMap(({ messageRows }) => messageRows.slice(0, 3)))
    revise(units, row, { prior: Precedence.Head - 0.5 });
  const named = others.filter((finding) => !folded.restatements.has(finding));
  const group: Group = { shown, others: named, relation: "more", chars: maxChars * NAMES_SHARE };
  const groups = folded.groups.filter((other) => other.shown.severity !== "failure");
  return { ...folded, units, foldedInto, groups: named.length ? [...groups, group] : groups };
}
