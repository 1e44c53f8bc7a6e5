// Finds which lines each command of a chain printed. Lines that `echo` printed are sure boundaries; between them,
// source is told from a tool's output by source-edge.ts. Where a boundary is unsure, the lines count as source.
import { Flag } from "../../kernel/scanner.ts";
import { chainOf, type ReadStep, type RunStep, type Step } from "../../shell/chain.ts";
import { decodeRows } from "../encoding.ts";
import { limitsOf, SMALL_TOKENS } from "../limits.ts";
import { rowsFrom } from "../lines.ts";
import { pickRows, type ScannedOutput, tokensIn } from "../scan/scanned-lines.ts";
import type { DigestOptions } from "../types.ts";
import { untouchedByContent } from "../untouched.ts";
import type { Part } from "./part.ts";
import { SourceFinder } from "./source-edge.ts";

/** The rows from `first` up to, and without, `end`, and the steps that printed them. */
interface Stretch {
  first: number;
  end: number;
  steps: Step[];
  unsureEdges?: [boolean, boolean];
  /** Its size may be that of the runs around it, and not of a file. */
  mayHoldRuns?: boolean;
}

const isRead = (step: Step): step is ReadStep => step.kind === "read";
const isRun = (step: Step): step is RunStep => step.kind === "run";

/** Cuts at each echoed line. One that stands more or less often than it was echoed may be a file's, and is no cut. */
export function cutAtEchoes(texts: readonly string[], steps: readonly Step[]): Stretch[] {
  const echoes = Map.groupBy(steps, (step) => (step.kind === "echo" ? step.line : undefined));
  const places = Map.groupBy(texts.keys(), (row) => (echoes.has(texts[row]) ? texts[row] : undefined));
  const stretches: Stretch[] = [{ first: 0, end: texts.length, steps: [] }];
  for (const step of steps) {
    const current = stretches[stretches.length - 1];
    const line = step.kind === "echo" && !step.mayBeSkipped ? step.line : undefined;
    const rows = line !== undefined && places.get(line)?.length === echoes.get(line)?.length ? places.get(line) : [];
    const row = rows?.find((place) => place >= current.first);
    if (row === undefined) current.steps.push(step);
    else {
      current.end = row;
      stretches.push({ first: row, end: row + 1, steps: [] }, { first: row + 1, end: texts.length, steps: [] });
    }
  }
  return stretches.filter(({ first, end }) => first < end);
}

/** Commands that only look around. Beside a build or a test run, their lines and a file's are both told from the run's. */
const LOOKS_AROUND =
  /^(?:cd \S+ && )*(?:ls|pwd|find|fd|tree|wc|which|du|stat|file|date|[ef]?grep|rg|git (?:status|branch|log --oneline|diff --stat))(?: |$)/;
const isToolRun = (step: Step): boolean => isRun(step) && !LOOKS_AROUND.test(step.command);

/** In `ls; cat a.py; pytest`, cuts where pytest begins. Nothing else would tell the code that it quotes from the file's. */
function cutAtTools(finder: SourceFinder, stretch: Stretch): Stretch[] {
  const { first, end, steps } = stretch;
  const [firstTool, lastTool] = [steps.findIndex(isToolRun), steps.findLastIndex(isToolRun)];
  if (firstTool < 0) return [stretch];
  const isMixed = (some: readonly Step[]): boolean => some.some(isRun) && some.some(isRead);
  const [before, after] = [steps.slice(0, firstTool), steps.slice(lastTool + 1)].map((some) =>
    isMixed(some) ? some : [],
  );
  const start = before.length ? finder.edgeOfTool(first, end, 1) : first;
  const stop = after.length ? finder.edgeOfTool(start, end, -1) : end;
  if (start >= stop) return [stretch];
  // The tool's first or last lines may lie beyond the cut.
  return [
    { first, end: start, steps: [...before, steps[firstTool]] },
    { first: start, end: stop, steps: steps.slice(before.length, steps.length - after.length) },
    { first: stop, end, steps: [steps[lastTool], ...after] },
  ].filter((part) => part.first < part.end);
}

/** Takes the reads before, between and after the commands that run apart from what those printed. */
function cutAtSource(finder: SourceFinder, { first, end, steps }: Stretch): Stretch[] {
  const [firstRun, lastRun] = [steps.findIndex(isRun), steps.findLastIndex(isRun)];
  if (firstRun < 0 || !steps.some(isRead)) return [{ first, end, steps }];
  const [before, between, after] = [
    steps.slice(0, firstRun),
    steps.slice(firstRun, lastRun + 1),
    steps.slice(lastRun + 1),
  ];
  const runs = steps.filter(isRun);
  const start = finder.edge(before, first, end, 1);
  if (start.row === end) return [{ first, end, steps: steps.filter(isRead) }];
  const stop = finder.edge(after, finder.afterJson(start.row, end), end, -1);
  const inner = between.some(isRead) ? finder.within(between.filter(isRead), start.row, stop.row) : undefined;
  const middle: Stretch[] = inner
    ? [
        { first: start.row, end: inner[0], steps: runs, unsureEdges: [!start.isSure, false] },
        { first: inner[0], end: inner[1], steps: between.filter(isRead), mayHoldRuns: true },
        { first: inner[1], end: stop.row, steps: runs, unsureEdges: [false, !stop.isSure] },
      ]
    : [{ first: start.row, end: stop.row, steps: runs, unsureEdges: [!start.isSure, !stop.isSure] }];
  const all = [{ first, end: start.row, steps: before }, ...middle, { first: stop.row, end, steps: after }];
  return all.filter((stretch) => stretch.first < stretch.end);
}

/** The rows as the original has them, with their line ends and any terminal controls. */
function originalTexts(lines: ScannedOutput, rows: readonly number[], original?: Uint8Array): string[] {
  const isStyled = rows.some((row) => lines.flags[row] & Flag.Styled);
  const raw = isStyled && original ? decodeRows(original, lines.lineCount) : undefined;
  return rows.map(
    (row) => raw?.[lines.numbers[row] - 1] ?? lines.texts[row] + (lines.flags[row] & Flag.EndsInCrLf ? "\r" : ""),
  );
}

const commandOf = (steps: readonly (ReadStep | RunStep)[]): string =>
  [...new Set(steps.map(({ command }) => command))].join("; ");

/** The output in parts. Output that is no chain's is one part. */
export function chainParts(lines: ScannedOutput, options: DigestOptions, original?: Uint8Array): Part[] {
  const { texts, numbers, lineCount } = lines;
  const steps = chainOf(options.command ?? "");
  if (!steps) return [{ lines, span: [1, lineCount], options }];
  const runs = steps.filter(isRun);
  const [finder, toolFinder] = [false, true].map(
    (ignoresListings) =>
      new SourceFinder(lines, { ...options, command: commandOf(runs) }, steps.filter(isRead), ignoresListings),
  );
  const stretches = cutAtEchoes(texts, steps)
    .flatMap((stretch) => cutAtTools(toolFinder, stretch))
    .flatMap((stretch) => cutAtSource(finder, stretch));
  if (stretches.length < 2 && !steps.some(isRead))
    return [{ lines, span: [1, lineCount], options: { ...options, command: commandOf(runs) } }];

  const lastRun = stretches.findLast((stretch) => stretch.steps.some(isRun));
  return stretches.map((stretch): Part => {
    const { first, end, unsureEdges } = stretch;
    const [ownRuns, reads] = [stretch.steps.filter(isRun), stretch.steps.filter(isRead)];
    const [rows, tokens] = [rowsFrom(first, end - 1), tokensIn(lines, first, end - 1)];
    // The exit status is the last command's. An earlier one may have failed too, which its own lines must then say.
    const exitCode = stretch === lastRun ? options.exitCode : undefined;
    const own = { ...options, command: commandOf(ownRuns.length ? ownRuns : reads), exitCode };
    const place = { span: [first ? numbers[first - 1] + 1 : 1, numbers[end - 1]] as const, options: own };
    const isLargeData =
      !stretch.mayHoldRuns &&
      reads.every(({ readKind }) => readKind === "editable") &&
      tokens > limitsOf(options).ceiling;
    const picked = pickRows(lines, rows);
    if (ownRuns.length ? untouchedByContent(picked, own) : !isLargeData)
      return { ...place, lines: pickRows(lines, rows, originalTexts(lines, rows, original)), passes: "source" };
    return { ...place, lines: picked, passes: tokens < SMALL_TOKENS ? "small" : undefined, unsureEdges };
  });
}
