// The steps from scanned lines to a digest, in order.
import { estimateTokens } from "../kernel/index.ts";
import { type FoldedPart, fold, foldToNames } from "./fold/index.ts";
import { type Limits, SMALL_TOKENS } from "./limits.ts";
import { counted } from "./lines.ts";
import { filterMessage } from "./mark/filter-effects.ts";
import { mark } from "./mark/index.ts";
import { type Rendering, render, textOf } from "./render/index.ts";
import { FOOTER_CHARS, FOOTER_TOKENS, remark } from "./render/markers.ts";
import { withNotes } from "./render/notes.ts";
import { explanationOf, factsOf, fidelityOf } from "./report.ts";
import type { ScannedOutput } from "./scan/scanned-lines.ts";
import { type ScoredPart, score } from "./score/index.ts";
import { select } from "./select.ts";
import { split } from "./split/index.ts";
import type { Digest, DigestOptions, PrintedLine, Reason } from "./types.ts";
import { isLoneTrace } from "./untouched.ts";

/** A digest has to save this share of the tokens, or this many. */
const LEAST_SAVING = { share: 0.08, tokens: 60 };
/** Source that takes more of the host's limit leaves no room for a digest beside it. */
const MOST_SOURCE_SHARE = 0.8;

interface Written {
  parts: ScoredPart[];
  shown: Uint8Array[];
  renderings: Rendering[];
  printed: PrintedLine[];
  text: string;
}

const noteAt = (line: number, words: string): PrintedLine => ({
  text: remark(words),
  first: line,
  last: line,
  isNote: true,
});

function written(parts: ScoredPart[], shown: Uint8Array[], opening: PrintedLine[], closing: PrintedLine[]): Written {
  const renderings = parts.map((part, index) => render(part, shown[index]));
  const printed = [...opening, ...renderings.flatMap((rendering) => rendering.printed), ...closing];
  return { parts, shown, renderings, printed, text: textOf(printed) };
}

/** The selector's sizes are estimates, so its limit tightens until the text fits. */
function writeWithin(folded: readonly FoldedPart[], limits: Limits, closing: PrintedLine[]): Written {
  const parts = folded.map((part) => score(withNotes(part)));
  const maxChars = Math.max(limits.maxChars - FOOTER_CHARS, 0);
  for (let limit = maxChars; ; ) {
    const result = written(parts, select(parts, limits, limit), [], closing);
    if (result.text.length <= maxChars || limit <= 0) return result;
    limit = Math.floor(limit * Math.min(maxChars / result.text.length, 0.97)) - 20;
  }
}

function write(parts: readonly FoldedPart[], limits: Limits, { lineCount, skippedFailures }: ScannedOutput): Written {
  const message = parts.length === 1 ? filterMessage(parts[0]) : undefined;
  if (message !== undefined)
    return written(
      [score(parts[0])],
      [new Uint8Array(parts[0].units.length)],
      [noteAt(1, message.replace(/\s+/g, " "))],
      [],
    );
  const closing = skippedFailures
    ? [noteAt(lineCount, `${counted(skippedFailures, "more lines")} that report a failure, in the gaps`)]
    : [];
  const first = writeWithin(parts, limits, closing);
  const namesAll = parts.every(({ findings, foldedInto }, index) =>
    findings.every(
      (finding) => finding.severity !== "failure" || foldedInto.has(finding) || first.shown[index][finding.head],
    ),
  );
  if (namesAll) return first;
  const failing = parts.filter(({ findings }) => findings.length).length;
  return writeWithin(
    parts.map((part) => foldToNames(part, (limits.maxChars - FOOTER_CHARS) / failing)),
    limits,
    closing,
  );
}

/** The digest of an output that may be changed. Where little would be saved, it has no body. */
export function digestLines(lines: ScannedOutput, options: DigestOptions, original?: Uint8Array): Digest {
  const parts = split(lines, options, original).map((part) => fold(mark(part)));
  const digested = parts.filter(({ part }) => part.passes !== "source");
  const main = digested.reduce(
    (most, part) => (part.part.lines.totalTokens > most.part.lines.totalTokens ? part : most),
    digested[0] ?? parts[0],
  );
  const { limits } = main;
  const tokensBefore = Math.round(lines.totalTokens);
  const facts = { ...factsOf(parts, main), lineCount: lines.lineCount, tokensBefore };
  const unchanged = (reason: Reason): Digest => ({
    ...facts,
    fidelity: fidelityOf(parts, lines),
    explanation: options.explain ? explanationOf(parts.map(score)) : undefined,
    reason,
    hidesText: false,
    tokensAfter: tokensBefore,
    gaps: [],
  });

  const sourceChars = parts.reduce(
    (sum, { part }) => sum + (part.passes === "source" ? part.lines.bytes.length : 0),
    0,
  );
  if (!digested.length || sourceChars > limits.maxChars * MOST_SOURCE_SHARE) return unchanged("source");
  // Output with source in it is never just cleaned, so there the removal of terminal controls has to count as a saving.
  const rawTokens = sourceChars && original ? estimateTokens(original) : tokensBefore;
  const mayPass = !options.trial && lines.isComplete && lines.bytes.length <= limits.maxChars;
  const isFiltered = options.filters?.some(({ name }) => name === facts.format);
  if (mayPass && !isFiltered && rawTokens < Math.min(SMALL_TOKENS, limits.budget))
    return unchanged(sourceChars ? "source" : "small");
  if (mayPass && digested.length === 1 && !main.part.headings && isLoneTrace(main))
    return unchanged(sourceChars ? "source" : "stack-trace");
  if (options.lossless && !lines.isComplete) return unchanged("little-saving");

  const result = write(parts, limits, lines);
  const gaps = result.renderings.flatMap((rendering) => rendering.gaps).sort((a, b) => a[0] - b[0]);
  const hidesText = gaps.length > 0 || parts.some(({ part }) => part.dropsText);
  const draft = {
    body: result.text,
    printed: result.printed,
    gaps,
    hidesText,
    tokensAfter: estimateTokens(result.text),
  };
  const saved = rawTokens - draft.tokensAfter - (hidesText ? FOOTER_TOKENS : 0);
  const savesEnough = saved >= Math.min(rawTokens * LEAST_SAVING.share, LEAST_SAVING.tokens);
  if (!savesEnough && (mayPass || !hidesText)) return { ...unchanged(sourceChars ? "source" : "little-saving"), draft };
  return {
    ...facts,
    ...draft,
    reason: hidesText ? "digested" : "cleaned",
    fidelity: fidelityOf(parts, lines, result),
    explanation: options.explain ? explanationOf(result.parts, result.shown) : undefined,
  };
}
