// Spells out a log that a message carries inside a JSON string, as in `fatal: [host]: FAILED! => {"stderr": "a\nb"}`.
import { orNothing } from "../../system/errors.ts";
import { pickRows } from "../scan/scanned-lines.ts";
import type { Part } from "./part.ts";

/** A shorter line is shown whole as it is. */
const SHORTEST_LINE = 400;
const MESSAGE_WITH_OBJECT = /^([^{"]{4,200})(\{".*\})$/;

function rowsOf(text: string): string[] | undefined {
  const [, lead, json] = (text.includes("\\n") && MESSAGE_WITH_OBJECT.exec(text)) || [];
  const fields = json ? Object.entries(orNothing(() => JSON.parse(json) as object) ?? {}) : [];
  const logs = fields.filter(
    (field): field is [string, string] => typeof field[1] === "string" && /\n./.test(field[1]),
  );
  if (!logs.length) return undefined;
  // Each log leaves the message, as does the list of its lines that some tools print beside it.
  let rest = json;
  for (const [key, value] of fields) {
    const text = Array.isArray(value) ? value.join("\n") : value;
    if (!logs.some(([, log]) => log.trimEnd() === text?.toString().trimEnd())) continue;
    const string = String.raw`"(?:[^"\\]|\\.)*"`;
    const member = `${RegExp.escape(JSON.stringify(key))}: ?(?:${string}|\\[(?:${string},? ?)*\\])`;
    rest = rest.replace(new RegExp(`, ?${member}|${member}(?:, ?)?`), "");
  }
  const spelled = logs.flatMap(([key, log]) => [
    `  ${key}:`,
    ...log
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => `    ${line}`),
  ]);
  return [lead + rest, ...spelled];
}

export function unwrapEmbeddedLogs(part: Part): Part | undefined {
  const { lines, headings } = part;
  const expansions = lines.texts.map((text) => (text.length < SHORTEST_LINE ? undefined : rowsOf(text)));
  if (!expansions.some(Boolean)) return undefined;
  const rows = expansions.flatMap((texts, row) => texts?.map(() => row) ?? row);
  const texts = expansions.flatMap((spelled, row) => spelled ?? lines.texts[row]);
  return {
    ...part,
    lines: pickRows(lines, rows, texts),
    headings: headings && rows.map((row) => headings[row]),
    dropsText: true,
  };
}
