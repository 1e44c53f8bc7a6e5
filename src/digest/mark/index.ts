// Turns a part's rows into units. Shapes claim lists, diffs and data first; the formats' rules then name the rest.
import type { Format } from "../../formats/schema.ts";
import { asksForList } from "../../shell/command.ts";
import { Alarm, alarmOf } from "../alarms.ts";
import { type Limits, limitsOf } from "../limits.ts";
import { matchable } from "../lines.ts";
import { type Recognition, recognise } from "../recognise.ts";
import { SHAPES } from "../shapes/index.ts";
import type { Part } from "../split/part.ts";
import { type Note, type Unit, type Units, unitOf } from "../unit.ts";
import { hideBaseline } from "./baseline.ts";
import { Draft, Precedence } from "./draft.ts";
import { keepHeadAndTail } from "./filter-effects.ts";
import type { Finding } from "./finding.ts";
import { doubtLoggedErrors, markServiceLines, textsOfJob } from "./job.ts";
import { keywordsIn, matchRows, namedByFilters } from "./match.ts";
import { applyRules } from "./rules.ts";
import { settleSeverities } from "./severity.ts";
import { markLooseTraces } from "./stack-trace.ts";
import { markTestReport } from "./test-report.ts";

export interface MarkedPart {
  part: Part;
  /** The rows as rules see them: without a launcher's prefix or trailing spaces. */
  texts: readonly string[];
  units: Units;
  findings: readonly Finding[];
  notes: readonly Note[];
  /** The formats that were recognised, without the generic one. */
  formats: readonly Format[];
  limits: Limits;
  /** Per row, an `Alarm`: how surely its words tell of a failure. */
  alarms: Uint8Array;
}

function claimByShapes(
  part: Part,
  { filters, builtIns }: Recognition,
): { claimed: (Unit | undefined)[]; notes: Note[] } {
  const { lines, options } = part;
  const { texts } = lines;
  const claimed: (Unit | undefined)[] = new Array(texts.length).fill(undefined);
  const notes: Note[] = [];
  // What a user's filter says of a line comes before any shape.
  if (filters.some(({ head, tail }) => head !== undefined || tail !== undefined)) return { claimed, notes };
  const isNamed = filters.length && !options.lossless ? namedByFilters(texts, filters) : [];
  const isFree = (row: number): boolean =>
    row >= 0 && row < texts.length && !claimed[row] && !isNamed[row] && !part.job?.roles[row];
  const input = { lines, texts, options, formats: [...filters, ...builtIns], claimed, isFree };
  for (const shape of SHAPES) {
    const { enabled, budget } = options.formats?.[shape.name] ?? {};
    const claim = enabled === false ? undefined : shape.read({ ...input, limits: limitsOf(options, budget) });
    for (const unit of claim?.units ?? []) {
      claimed[unit.id] = unit;
      for (const row of unit.rows) claimed[row] = unit;
    }
    notes.push(...(claim?.notes ?? []));
  }
  return { claimed, notes };
}

function textsForRules(part: Part, formats: readonly Format[], claimed: readonly (Unit | undefined)[]): string[] {
  const prefixes = formats.flatMap(({ prefix, compile }) => (prefix === undefined ? [] : compile(prefix)));
  return (part.job ? textsOfJob(part.lines.texts, part.job) : part.lines.texts).map((whole, row) => {
    if (claimed[row]) return "";
    let text = whole;
    for (const prefix of prefixes) {
      const found = prefix.exec(matchable(text))?.[0];
      if (found && text.startsWith(found)) text = text.slice(found.length);
    }
    // Terminals and editors pad lines, which would defeat every rule that ends in `$`.
    return text.trimEnd();
  });
}

/** Hides nothing but a line that repeats the one above it. */
function losslessUnits({ lines: { texts } }: Part, claimed: readonly (Unit | undefined)[]): Unit[] {
  const shown = new Map(claimed.map((unit) => [unit, unit && unitOf(unit.rows, unit.kind, "must", unit)]));
  return claimed.map((unit, row) => {
    const isRepeat = texts[row] === texts[row - 1] && !claimed[row - 1];
    const label = "repeats of the line above";
    return shown.get(unit) ?? unitOf([row], isRepeat ? "repeat" : "kept", isRepeat ? "hidden" : "must", { label });
  });
}

function markLines(draft: Draft, formats: readonly Format[]): void {
  const { options, job, unsureEdges } = draft.part;
  if (options.baseline) hideBaseline(draft, options.baseline);
  markTestReport(draft, formats);
  if (job) doubtLoggedErrors(draft, job);
  settleSeverities(draft);
  markLooseTraces(draft);
  keepHeadAndTail(draft, formats);
  if (job) markServiceLines(draft, job);
  const edges = [unsureEdges?.[0] ? [0, 1] : [], unsureEdges?.[1] ? [draft.size - 2, draft.size - 1] : []].flat();
  for (const row of edges) if (draft.kinds[row] === "line") draft.mark(row, "kept", "must", Precedence.Other);
}

export function mark(part: Part): MarkedPart {
  const { lines, options, passes } = part;
  const plain = { part, texts: lines.texts, findings: [], notes: [], alarms: new Uint8Array(lines.texts.length) };
  if (passes === "source") {
    const units = lines.texts.map((_, row) => unitOf([row], "source", "must", { prior: Precedence.Summary }));
    return { ...plain, units, formats: [], limits: limitsOf(options) };
  }
  const recognition = recognise(lines, options);
  const formats = [...recognition.filters, ...recognition.builtIns];
  const { claimed, notes } = claimByShapes(part, recognition);
  const names = [claimed.find(Boolean)?.owner ?? "", ...formats.map(({ name }) => name)];
  const limits = limitsOf(options, names.map((name) => options.formats?.[name]?.budget).find(Boolean));
  if (options.lossless) return { ...plain, units: losslessUnits(part, claimed), formats, limits };

  const texts = textsForRules(part, formats, claimed);
  const keywords = keywordsIn(lines);
  const draft = new Draft(part, texts, limits, claimed);
  const isList = !options.exitCode && !recognition.filters.length && asksForList(options.command ?? "");
  if (!isList) applyRules(draft, matchRows(texts, lines, keywords, recognition));
  markLines(draft, formats);
  for (let row = 0; row < draft.size && isList; row++) draft.mark(row, "kept", "complete");
  const alarms = Uint8Array.from(texts, (text, row) =>
    text && draft.kinds[row] !== "pass" ? alarmOf(matchable(text), keywords.alarms[row] === 1) : Alarm.None,
  );
  return { part, texts, units: draft.units(), findings: draft.findings, notes, formats, limits, alarms };
}
