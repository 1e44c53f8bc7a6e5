// Cuts a log into jobs and steps, and tells which of them failed.
import { matchable } from "../../lines.ts";
import type { Provider } from "./providers.ts";

const MOST_HEADER_ROWS = 400;
const MOST_INNER_STEPS = 200;

/** What a row is to the service. */
export const Role = { Output: 0, Title: 1, Script: 2, Chatter: 3, Mark: 4, Verdict: 5, JobName: 6 } as const;

export interface Step {
  job?: string;
  /** Its first line, and the name that the prefix gives it. */
  title?: string;
  name?: string;
  kind: "set-up" | "work" | "clean-up";
  /** In order. Other jobs' rows may stand between them. */
  rows: number[];
  /** `last` is the step in which a log ends that tells no result. */
  outcome?: "passed" | "failed" | "last";
}

export interface Outline {
  steps: Step[];
  roles: Uint8Array;
}

/** What a line's prefix says of it. */
export interface Origin {
  job?: string;
  step?: string;
}

/** Follows one job through its rows. */
class JobReader {
  readonly steps: Step[];
  private name?: string;
  private stepName?: string;
  private headerRole?: number;
  /** Set while a mark that quotes a command of several lines is still open. */
  private namingRow?: number;
  private verdict?: "passed" | "failed";

  constructor(
    private readonly provider: Provider,
    private readonly roles: Uint8Array,
    private readonly job?: string,
  ) {
    this.steps = [{ job, kind: provider.step ? "set-up" : "work", rows: [] }];
  }

  private get step(): Step {
    return this.steps[this.steps.length - 1];
  }

  read(row: number, text: string, stepName?: string): void {
    if (stepName !== undefined && stepName !== this.stepName && this.stepName !== undefined) this.open("work");
    this.stepName = stepName ?? this.stepName;
    this.roles[row] = this.readHeader(text) ?? this.readResult(row, text) ?? this.readStructure(text);
    this.step.name ??= this.stepName;
    this.step.rows.push(row);
  }

  /** A sample may lack the line that ends a step's header. */
  skipLines(): void {
    this.headerRole = undefined;
  }

  /** Settles the outcomes that no mark gave. */
  finish(): Step[] {
    const steps = this.steps.filter((step) => step.rows.length);
    for (const step of steps) step.job ??= this.name;
    if (steps.some((step) => step.outcome === "failed") || this.verdict === "passed") return steps;
    const endedInOrder = this.provider.stepFailed && !this.verdict && this.step.kind === "clean-up";
    const last = steps.findLast((step) => step.kind === "work") ?? steps[0];
    if (last && !endedInOrder) last.outcome = this.verdict ?? "last";
    return steps;
  }

  private open(kind: Step["kind"], title?: string): void {
    if (this.step.rows.length) this.steps.push({ job: this.job, kind, title, rows: [] });
    else Object.assign(this.step, { kind, title });
  }

  private readHeader(text: string): number | undefined {
    const { header } = this.provider;
    if (!header || this.headerRole === undefined) return undefined;
    if (header.script.test(text)) this.headerRole = Role.Chatter;
    const role = this.headerRole;
    if (!header.end.test(text) && this.step.rows.length < MOST_HEADER_ROWS) return role;
    this.headerRole = undefined;
    return Role.Chatter;
  }

  private readResult(row: number, text: string): number | undefined {
    const { namesStep, stepFailed, stepPassed, jobFailed, jobPassed } = this.provider;
    const command = namesStep?.exec(text)?.groups?.command;
    if (command !== undefined) this.reopen(command, row);
    const outcome = stepFailed?.test(text) ? "failed" : stepPassed?.test(text) ? "passed" : undefined;
    if (outcome) {
      if (this.namingRow !== undefined && this.namingRow < row) this.closeQuote(this.namingRow, row);
      this.namingRow = undefined;
      if (this.step.outcome !== "failed") this.step.outcome = outcome;
      return Role.Mark;
    }
    const verdict = jobFailed?.test(text) ? "failed" : jobPassed?.test(text) ? "passed" : undefined;
    this.verdict = verdict ?? this.verdict;
    return verdict && Role.Verdict;
  }

  /** A mark of several lines repeats the script, whose length it so gives away. */
  private closeQuote(first: number, last: number): void {
    for (const row of this.step.rows.slice(1, last - first)) this.roles[row] = Role.Script;
    this.roles.fill(Role.Chatter, first + 1, last);
    this.roles[first] = Role.Mark;
  }

  /** A tool may print what looks like the start of a step. The mark that names the real one takes those back in. */
  private reopen(command: string, row: number): void {
    const recent = this.steps.slice(-MOST_INNER_STEPS);
    const index = recent.findLastIndex((step) => step.outcome || step.title?.trim() === command.trim());
    this.namingRow = row;
    if (index < 0 || index === recent.length - 1 || recent[index].outcome) return;
    const inner = this.steps.splice(index + 1 - recent.length);
    for (const { rows } of inner) this.roles[rows[0]] = Role.Output;
    for (const row of inner.flatMap((step) => step.rows)) this.step.rows.push(row);
  }

  private readStructure(text: string): number {
    const { cleanUp, step, echo, header, jobName, chatter, jobFailed, stepPassed } = this.provider;
    // Where a step's result is its last line, what follows the last of them is clean-up.
    const isOver = stepPassed && this.step.outcome && text !== "";
    if (cleanUp?.test(text)) {
      this.open("clean-up");
      return Role.Chatter;
    }
    const title = step?.exec(text)?.groups?.title;
    if (title !== undefined) {
      // A service with a verdict of its own runs no more of the job's steps once it has begun to clean up.
      const staysCleanUp = this.step.kind === "clean-up" && jobFailed && !stepPassed;
      this.open(staysCleanUp ? "clean-up" : "work", title);
      this.headerRole = header && Role.Script;
      this.namingRow = undefined;
      return Role.Title;
    }
    const echoed = this.step.rows.length === 1 ? echo?.exec(text)?.groups?.title : undefined;
    if (echoed !== undefined) {
      this.step.title = echoed;
      return Role.Script;
    }
    if (isOver) this.open("clean-up");
    const name = jobName?.exec(text)?.groups?.name;
    this.name ??= name;
    if (name !== undefined) return Role.JobName;
    return chatter?.test(text) ? Role.Chatter : Role.Output;
  }
}

/** `texts` are the rows without their prefixes. A row whose prefix names no job goes on with the one before it. */
export function outlineOf(
  provider: Provider,
  texts: readonly string[],
  origins: readonly (Origin | undefined)[],
  numbers: Uint32Array,
): Outline {
  const roles = new Uint8Array(texts.length);
  const readers = new Map<string | undefined, JobReader>();
  let job: string | undefined;
  texts.forEach((text, row) => {
    job = origins[row]?.job ?? job;
    const reader = readers.getOrInsertComputed(job, () => new JobReader(provider, roles, job));
    if (numbers[row] > numbers[row - 1] + 1) reader.skipLines();
    // A mark may quote a long command before it gives the status.
    reader.read(row, text.length > 900 ? matchable(text) + text.slice(-100) : text, origins[row]?.step);
  });
  return { steps: [...readers.values()].flatMap((reader) => reader.finish()), roles };
}
