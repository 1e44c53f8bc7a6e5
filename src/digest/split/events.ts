// Streams of JSON events that carry a report, which is then digested in their place.

import { cleanText } from "../../kernel/scanner.ts";
import { pickRows } from "../scan/scanned-lines.ts";
import type { Part } from "./part.ts";

/** The text that an event carries. Where several sources interleave, `source` keeps each one's text together. */
interface Carried {
  text: string;
  source?: string;
}

interface Stream {
  /** How each of its events starts. */
  opens: RegExp;
  read(event: never): Carried;
}

interface GoEvent {
  Package?: string;
  ImportPath?: string;
  Output?: string;
}

interface RustEvent {
  reason?: string;
  rendered?: string;
  message?: { rendered?: string };
}

interface RipgrepEvent {
  type: string;
  data: { path?: { text?: string }; lines?: { text?: string }; line_number?: number | null };
}

function readRipgrep({ type, data: { path, lines, line_number: number } }: RipgrepEvent): Carried {
  if (!lines) return { text: "" };
  if (lines.text === undefined || path?.text === undefined) throw new TypeError("Not UTF-8");
  const [mark, name] = [type === "match" ? ":" : "-", path.text];
  const found = lines.text.replace(/\r?\n$/, "").split("\n");
  return { text: found.map((line, at) => `${name}${mark}${number ? `${number + at}${mark}` : ""}${line}\n`).join("") };
}

const STREAMS: readonly Stream[] = [
  {
    opens: /^\{(?:"Time":"[^"]*",|"ImportPath":"[^"]*",)?"Action":"[a-z-]+","(?:Package|Output)"/,
    read: (event: GoEvent) => ({ text: event.Output ?? "", source: event.Package ?? event.ImportPath }),
  },
  {
    opens:
      /^\{"(?:reason":"(?:compiler-message|compiler-artifact|build-script-executed|build-finished)"|\$message_type":"diagnostic")/,
    read: (event: RustEvent) => {
      // Whether the build succeeded is said nowhere else on this stream.
      if (event.reason === "build-finished") return { text: `${JSON.stringify(event)}\n` };
      return { text: event.rendered ?? event.message?.rendered ?? "" };
    },
  },
  { opens: /^\{"(?:type":"(?:begin|match|context|end)","data":\{"path"|data":\{"elapsed_total")/, read: readRipgrep },
];

/** A stream is told by one of its first events. */
const LEAD_ROWS = 40;

/** A line that is not a whole event carries itself. */
function carriedBy(stream: Stream, text: string): Carried {
  try {
    if (stream.opens.test(text)) return stream.read(JSON.parse(text) as never);
  } catch {}
  return { text: `${text}\n` };
}

/** The report that these events carry, each row with its event's line number. */
export function unwrapEvents(part: Part): Part | undefined {
  const { lines, options } = part;
  if (options.formats?.events?.enabled === false) return undefined;
  const lead = lines.texts.filter((text) => text.startsWith('{"')).slice(0, LEAD_ROWS);
  const stream = STREAMS.find(({ opens }) => lead.some((text) => opens.test(text)));
  if (!stream) return undefined;
  const bySource = new Map<string, { text: string; rows: number[] }>();
  let source = "";
  lines.texts.forEach((text, row) => {
    const carried = carriedBy(stream, text);
    source = carried.source ?? source;
    const report = bySource.get(source) ?? { text: "", rows: [] };
    bySource.set(source, report);
    report.text += carried.text;
    for (let at = carried.text.indexOf("\n"); at >= 0; at = carried.text.indexOf("\n", at + 1)) report.rows.push(row);
  });
  const reports = [...bySource.values()].filter(({ text }) => text);
  for (const report of reports.filter(({ text }) => !text.endsWith("\n"))) {
    report.text += "\n";
    report.rows.push(report.rows.at(-1) ?? lines.texts.length - 1);
  }
  const rows = reports.flatMap((report) => report.rows);
  // A stream that only lists what was built carries no report: it is data.
  if (rows.length < 2) return undefined;
  const texts = cleanText(Buffer.from(reports.map(({ text }) => text).join(""))).split("\n", rows.length);
  return { ...part, lines: pickRows(lines, rows, texts), isRearranged: true, dropsText: true };
}
