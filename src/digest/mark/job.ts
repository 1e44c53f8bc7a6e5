// What marking does only for a CI job's log.
import { GENERIC } from "../formats.ts";
import type { Job } from "../split/ci/index.ts";
import { Role, type Step } from "../split/ci/steps.ts";
import type { Part } from "../split/part.ts";
import { BASELINE } from "./baseline.ts";
import { type Draft, Precedence } from "./draft.ts";
import type { Finding } from "./finding.ts";

const TITLE_WIDTH = 200;
/** A step may have many marks. Its last few are its result. */
const CLOSING_MARKS = 2;
/** Without a runner's report, the last few lines that look like errors are taken to be the step's failures. */
const MOST_LOGGED_FAILURES = 8;

export const hasFailed = (step?: Step): boolean => step?.outcome === "failed" || step?.outcome === "last";

/** Whether the user has said that such lines are noise, by a filter or a baseline. */
export const isUsersNoise = ({ options }: Part, owner?: string): boolean =>
  owner === BASELINE || (options.filters?.some(({ name }) => name === owner) ?? false);

/** Rules see only the tools' own words in the steps that failed. */
export function textsOfJob(texts: readonly string[], { roles, steps, tag }: Job): string[] {
  return texts.map((text, row) => {
    const isToolsOwn = steps[row] && (roles[row] === Role.Output || (roles[row] === Role.Mark && tag));
    return !isToolsOwn ? "" : tag ? text.replace(tag, "") : text;
  });
}

/**
 * A line that only looks like an error is often one that a passing test logs. Where a runner has reported its own
 * failures, or there are too many such lines to read, they have to earn their tokens.
 */
export function doubtLoggedErrors({ findings }: Draft, { steps, roles, leadIns }: Job): void {
  // What the service itself marks as an error is one.
  for (const finding of findings) if (roles[finding.head] === Role.Mark) finding.severity = "failure";
  const failures = findings.filter(({ severity }) => severity === "failure");
  for (const [step, own] of Map.groupBy(failures, ({ head }) => steps[head])) {
    const isSuspect = hasFailed(step) || (step !== undefined && leadIns.has(step));
    const hasReport = own.some(({ format, name }) => format.shape === "test-report" && name);
    const isLogged = ({ format, name, head }: Finding): boolean =>
      !isSuspect || (format.name === GENERIC && !name && roles[head] !== Role.Mark);
    const logged = own.filter(isLogged);
    for (const finding of isSuspect && !hasReport ? logged.slice(0, -MOST_LOGGED_FAILURES) : logged)
      Object.assign(finding, { severity: "doubted", label: "error lines" });
  }
}

/** A failed step's title and result always stay, as does the job's. */
export function markServiceLines(draft: Draft, { roles, steps }: Job): void {
  const { texts } = draft.part.lines;
  const marksLeft = new Map<Step | undefined, number>();
  for (let row = draft.size - 1; row >= 0; row--) {
    const [role, step] = [roles[row], steps[row]];
    const tier = hasFailed(step) ? "must" : "wanted";
    if (role === Role.Verdict || role === Role.JobName) draft.mark(row, "step", "must", Precedence.Summary);
    else if (!step) draft.mark(row, "context", "wanted");
    // This reader cannot ask for more as cheaply as an agent can, so even a tool's noise may earn its tokens.
    else if (role === Role.Output && draft.tiers[row] === "hidden" && draft.texts[row] && draft.kinds[row] !== "pass") {
      if (draft.labels[row] !== "progress" && !isUsersNoise(draft.part, draft.owners[row]))
        draft.tiers[row] = "optional";
    } else if (role === Role.Title) {
      draft.mark(row, "step", tier, Precedence.Summary);
      draft.extend(row, { width: TITLE_WIDTH });
    } else if (role === Role.Script) {
      const repeatsTitle = roles[row + 1] !== Role.Script && texts[row - 1]?.endsWith(texts[row]);
      if (texts[row].trim()) draft.mark(row, "step", repeatsTitle ? "hidden" : "optional");
    } else if (role === Role.Mark) {
      const left = marksLeft.get(step) ?? CLOSING_MARKS;
      marksLeft.set(step, left - 1);
      if (draft.kinds[row] === "head") draft.tiers[row] = left > 0 ? tier : draft.tiers[row];
      else draft.mark(row, "step", left > 0 ? tier : "wanted", left > 0 ? Precedence.Summary : 0);
    }
  }
}
