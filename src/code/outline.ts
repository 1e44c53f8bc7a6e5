import { counted } from "../digest/lines.ts";
import { estimateTokens, tokensByLine } from "../kernel/index.ts";
import { type Batch, inBatch } from "./batch.ts";
import { budgetOf, type FileOptions, languageAskedFor, linesAskedFor, READING_BUDGET } from "./request.ts";
import { loadText } from "./source.ts";
import { structureOf } from "./structure.ts";
import type { FileTarget } from "./targets.ts";
import { condensed, countLines, rangesText, rangeText } from "./text.ts";
import type { Definition, Structure } from "./types.ts";

export interface OutlineOptions extends FileOptions {
  /** Names in place of signatures. */
  brief?: boolean;
  /** The file's content, if the caller has it. */
  text?: string;
}

export interface OutlineResult extends Structure {
  content: string;
  path: string;
  language: string;
  lineCount: number;
  /** Whether `content` leaves out some of `definitions` to fit the budget. */
  folded: boolean;
}

const LONGEST_NAME = 80;
const NOTE_TOKENS = 40;

/** What a file defines, with line ranges. With a range, the definitions that overlap it. */
export async function outline(path: string, options: OutlineOptions = {}): Promise<OutlineResult> {
  const budget = budgetOf(options, READING_BUDGET);
  const loaded = options.text ?? loadText(path, options.cwd);
  const language = languageAskedFor(options, path, loaded);
  // Spreadsheets on a Mac may end rows with a lone carriage return.
  const text = language.name === "csv" ? loaded.replace(/\r\n?/g, "\n") : loaded;
  const lineCount = countLines(text);
  const ranges = linesAskedFor(options, path, lineCount);
  const { definitions: all, facts } = await structureOf(text, language);
  const definitions = all.filter(({ start, end }) => ranges.some(([first, last]) => start <= last && end >= first));

  const part = options.range ? `lines ${rangesText(ranges)} of ` : "";
  const nothing = definitions.length || facts.length ? "" : ", no definitions";
  const title = `[outline of ${part}${path}: ${language.name}, ${counted(lineCount, "lines")}${nothing}]`;
  const head = [title, ...facts.map((fact) => `[${fact}]`)];
  const { rows, note } = fit(definitions, options.brief ?? false, budget - estimateTokens(head.join("\n")));
  const content = `${[...head, ...rows, ...(note ? [`[${note}]`] : [])].join("\n")}\n`;
  return { content, path, language: language.name, lineCount, folded: note !== undefined, facts, definitions };
}

/** The outlines of several files within one budget. One file is answered as by `outline`. */
export function outlineFiles(
  targets: readonly FileTarget[],
  options: Omit<OutlineOptions, "text"> = {},
): Promise<OutlineResult | Batch<OutlineResult>> {
  const outlineOf = ({ path, range }: FileTarget, budget?: number) => outline(path, { ...options, range, budget });
  return targets.length === 1 ? outlineOf(targets[0], options.budget) : inBatch(targets, options, outlineOf);
}

/** Gives up detail until the rows fit: deeper members, then signatures, then the end of the file. */
function fit(definitions: Definition[], brief: boolean, budget: number): { rows: string[]; note?: string } {
  const deepest = definitions.reduce((most, { depth }) => Math.max(most, depth), 0);
  const fits = (rows: string[], room: number): boolean => rows.length < room && estimateTokens(rows.join("\n")) <= room;
  const whole = rowsOf(definitions, brief, deepest);
  if (!whole.length || fits(whole, budget)) return { rows: whole };

  const room = budget - NOTE_TOKENS;
  const more = "outline a range of lines for more";
  // One class that fills the file says nothing once folded: its members' names are worth more than its signature.
  const isTelling = (rows: string[]): boolean => rows.length * 20 >= Math.min(definitions.length, room / 10);
  let sparest = whole;
  for (const namesOnly of brief ? [true] : [false, true]) {
    for (let depth = Math.min(deepest, 8); depth >= 0; depth--) {
      const rows = rowsOf(definitions, namesOnly, depth);
      if (!isTelling(rows)) break;
      const cuts = [depth < deepest && "members are folded into their parents", namesOnly && !brief && "names only"];
      if (fits(rows, room)) return { rows, note: `${cuts.filter(Boolean).join(", ")}; ${more}` };
      sparest = rows;
    }
  }
  let spent = 0;
  const shown = tokensByLine(sparest).findIndex((tokens) => {
    spent += tokens;
    return spent > room;
  });
  const rows = sparest.slice(0, Math.max(1, shown < 0 ? sparest.length - 1 : shown));
  const next = Number.parseInt(sparest[rows.length] ?? sparest[0], 10);
  return { rows, note: `names only, and ${sparest.length - rows.length} more from line ${next} on; ${more}` };
}

function rowsOf(definitions: Definition[], brief: boolean, deepest: number): string[] {
  const rows: string[] = [];
  let previous: Definition | undefined;
  for (const [index, definition] of definitions.entries()) {
    const { start, end, depth, signature } = definition;
    if (depth > deepest) continue;
    // Names that share a declaration share its row.
    if (!brief && previous?.start === start && previous.end === end && previous.signature === signature) continue;
    let members = 0;
    while (depth === deepest && definitions[index + members + 1]?.depth > depth) members++;
    const label = brief ? briefName(definition, previous) : signature;
    // A JSON value already ends in its size.
    const folded = members && !/ (key|item)s?\]$/.test(label) ? ` [${counted(members, "members")}]` : "";
    rows.push(`${rangeText([start, end])} ${"  ".repeat(Math.min(depth, 12))}${label}${folded}`);
    previous = definition;
  }
  return rows;
}

/** An owner is named once for a run of its methods. */
function briefName({ name, owner }: Definition, previous?: Definition): string {
  if (!owner) return condensed(name, LONGEST_NAME);
  return `${owner === (previous?.owner ?? previous?.name) ? "" : owner}.${name}`;
}
