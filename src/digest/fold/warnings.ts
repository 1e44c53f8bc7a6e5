// A warning costs one line and a list of its places.
import { causeOf } from "../mark/cause.ts";
import type { Finding } from "../mark/finding.ts";
import { SHORTEST_HEADLINE } from "../mark/severity.ts";
import { revise } from "../unit.ts";
import type { Folding } from "./folding.ts";

const MOST_NOTE_CHARS = 600;
/** Past this many distinct messages, one of each rule is shown. Beside a failure, warnings matter less. */
const MOST_MESSAGES = { alone: 24, besideFailures: 8 };
/** So few warnings are likely to be fixed next, for which the reader wants their lines of source. */
export const FEW_WARNINGS = 5;
const CHARS_FOR_NOTES = { alone: 1200, besideFailures: 600 };

export function foldWarnings(folding: Folding, warnings: readonly Finding[], hasFailures: boolean): void {
  const setting = hasFailures ? "besideFailures" : "alone";
  // A failure with no place, such as a script's exit status, may be due to the warnings.
  const comesFirst = folding.marked.findings.some(({ severity, place }) => severity === "failure" && place);
  const isFew = warnings.length <= FEW_WARNINGS && !comesFirst && !folding.marked.part.job;
  for (const { quote } of isFew ? warnings : []) if (quote) revise(folding.units, quote, { tier: "wanted" });
  const messages = new Map(
    warnings.map((finding) => {
      const opening = finding.messageRows.slice(0, Number(finding.headline.length < SHORTEST_HEADLINE));
      return [finding, causeOf(folding.marked.texts, finding, opening)];
    }),
  );
  const messageOf = (finding: Finding): string => messages.get(finding) ?? "";
  // Within one rule, other numbers, such as a line's length, are not another message.
  const keyOf = (finding: Finding): string =>
    finding.kind ? finding.kind + messageOf(finding).replace(/\b\d+\b/g, "") : messageOf(finding);
  const byMessage = Map.groupBy(warnings, keyOf);
  const groups =
    byMessage.size <= MOST_MESSAGES[setting]
      ? byMessage
      : Map.groupBy(warnings, (finding) => folding.kindOf({ ...finding, cause: messageOf(finding) }));
  const chars = Math.min(MOST_NOTE_CHARS, 40 + CHARS_FOR_NOTES[setting] / groups.size);
  for (const group of groups.values()) {
    const isSame = group.every((finding) => messageOf(finding) === messageOf(group[0]));
    folding.group(group, isSame ? "same" : "similar", chars);
  }
}
