// Tells a tool's own output from what its host has put around it.
import { JsonReader } from "../digest/shapes/data/json-reader.ts";
import { parsed } from "./body.ts";

/** One output within a result's text. */
export interface Passage {
  start: number;
  end: number;
  /** Whether it stands there as a JSON string, quotes included. */
  isQuoted: boolean;
  /** The host's lines that open it. */
  header: string;
  output: string;
  exitCode?: number;
}

const CODEX_STATUS =
  /(?:(?:Chunk ID|Wall time|Process|Script|Exit code|Original token count|Total output lines)\b.*\n){1,6}Output:\n/;
const CLAUDE_STATUS = /Exit code -?\d+\n/;
const CODEX_CUT = /Warning: truncated output.*\n(?:Total output lines.*\n)?\n?/;
const HEADER = new RegExp(`^(?:${CODEX_STATUS.source}|${CLAUDE_STATUS.source})?(?:${CODEX_CUT.source})?`);
/** Claude Code puts its instructions at the end of a result, and the user's words there or in a refused call's. */
const NOT_OUTPUT = /\n?<system-reminder>|^The user doesn't want/;
const EXIT_CODE = /(?:exit(?:ed with)?[ _]code)"?:? ?(-?\d+)/i;
/** A command's result as a script prints it. Codex may have cut the text, so it is not parsed as a whole. */
const RECORD = /(?<!\\)"(?:exit_code|session_id)": ?-?\d+,(?:\s*"\w+": ?[-\w."]+,){0,6}\s*"output": ?(?=")/g;
const HALF_AN_ESCAPE = /\\(?:u[\da-f]{0,3})?(?=…\d+ \w+ truncated…)/;

function exitCodeIn(text: string): number | undefined {
  const [, code] = EXIT_CODE.exec(text) ?? [];
  return code ? Number(code) : undefined;
}

function split(text: string): Pick<Passage, "header" | "output"> {
  const header = HEADER.exec(text)?.[0] ?? "";
  return { header, output: text.slice(header.length) };
}

/** The outputs of the commands whose results a script has printed as JSON. */
export function recordsIn(text: string): Passage[] {
  const reader = new JsonReader(text);
  return [...text.matchAll(RECORD)].flatMap(({ 0: opening, index }) => {
    const start = index + opening.length;
    const end = reader.read(start)?.last ?? start;
    const spelling = text.slice(start, end);
    const output = parsed(spelling) ?? parsed(spelling.replace(HALF_AN_ESCAPE, ""));
    if (typeof output !== "string") return [];
    return { start, end, isQuoted: true, ...split(output), exitCode: exitCodeIn(opening) };
  });
}

/** The text as one output. */
export function wholeOf(text: string): Passage {
  const end = NOT_OUTPUT.exec(text)?.index ?? text.length;
  const { header, output } = split(text.slice(0, end));
  return { start: 0, end, isQuoted: false, header, output, exitCode: exitCodeIn(header) };
}

/** `text` with new contents for some of its passages, which are in order. */
export function withContents(text: string, changes: readonly [Passage, string][]): string {
  const parts = changes.map(([{ start, isQuoted, header }, content], index) => {
    const before = text.slice(changes[index - 1]?.[0].end, start);
    return before + (isQuoted ? JSON.stringify(header + content) : header + content);
  });
  return parts.join("") + text.slice(changes.at(-1)?.[0].end);
}
