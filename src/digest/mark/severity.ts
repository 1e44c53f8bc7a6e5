// Every finding is first marked as if it were a failure. This lowers those that turn out to be less.
import type { Draft } from "./draft.ts";
import type { Finding } from "./finding.ts";

/** A head that says less than this goes on in its next line. */
export const SHORTEST_HEADLINE = 12;

const EXCEPTION = /^\s*(?:\w+\.)*\w+(?:Error|Exception): /;

/** A warning costs its head, its place, and the exception that ends its trace. The rest has to earn its tokens. */
function lowerToHead(draft: Draft, finding: Finding): void {
  const { head, first, last, messageRows, place, headline, severity } = finding;
  let isPlaced = place === undefined || draft.texts[head].includes(place);
  const exception = finding.frameCount ? messageRows.findLast((row) => EXCEPTION.test(draft.texts[row])) : undefined;
  if (exception !== undefined) draft.link(head, exception);
  for (let row = first; row <= last; row++) {
    if (row === head || draft.tiers[row] === "hidden") continue;
    const isPlace = !isPlaced && draft.tiers[row] === "must" && draft.texts[row].includes(place ?? "");
    if (isPlace || (row === messageRows[0] && headline.length < SHORTEST_HEADLINE)) draft.link(head, row);
    isPlaced ||= isPlace;
    draft.mark(row, draft.kinds[row], "optional");
    draft.link(row, head);
  }
  draft.mark(head, "head", severity === "warning" && !draft.part.job ? "wanted" : "optional");
}

/** An item, such as a planned change, is shown whole up to the ceiling. */
function lowerToCeiling(draft: Draft, { head, first, last }: Finding): void {
  for (let row = first; row <= last; row++) {
    if (draft.tiers[row] !== "must") continue;
    draft.mark(row, draft.kinds[row], "complete", Number(row === head));
    if (row !== head) draft.link(row, head);
  }
}

export function settleSeverities(draft: Draft): void {
  for (const finding of draft.findings) {
    if (finding.severity === "item") lowerToCeiling(draft, finding);
    else if (finding.severity !== "failure") lowerToHead(draft, finding);
  }
}
