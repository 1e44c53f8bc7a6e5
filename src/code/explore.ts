import { FOOTER_CHARS } from "../digest/render/markers.ts";
import type { Digest, DigestOptions } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import { languageOf } from "./languages/index.ts";
import { decodeText } from "./source.ts";
import { parseStructure } from "./structure.ts";
import { countLines, linesOf } from "./text.ts";
import { rowsOf, signatureLines } from "./views.ts";

const LEAST_TOKENS = 300;
const LARGEST_SHARE = 0.7;
/** The store counts lines by it alone. */
const LINE_FEED = 10;

/** A whole source file as its signatures, for the explore stage. Anything else keeps the digest it has. */
export async function asSignatures(
  own: Digest,
  bytes: Uint8Array,
  path: string,
  { maxChars = Number.POSITIVE_INFINITY }: DigestOptions,
): Promise<Digest> {
  const text = decodeText(bytes) ?? "";
  const language = languageOf(path, text);
  const tokensBefore = estimateTokens(text);
  if (!language?.isCode || tokensBefore < LEAST_TOKENS || !bytes.includes(LINE_FEED)) return own;
  const { definitions, facts } = await parseStructure(text, language);
  // In a script or a list of values, the lines between the definitions are the point.
  if (definitions.every(({ kind }) => kind === "variable" || kind === "constant")) return own;

  const lineCount = countLines(text);
  const rows = [...rowsOf(linesOf(text), [1, lineCount], signatureLines(definitions, lineCount))];
  const notes = [`signatures of ${path}, not the whole file`, ...facts].map((note) => `[${note}]`);
  const body = `${[...notes, ...rows.map((row) => row.text)].join("\n")}\n`;
  const tokensAfter = estimateTokens(body);
  if (tokensAfter > tokensBefore * LARGEST_SHARE || body.length > maxChars - FOOTER_CHARS) return own;
  return {
    body,
    reason: "digested",
    format: "signatures",
    hidesText: true,
    lineCount,
    tokensBefore,
    tokensAfter,
    fidelity: { kept: definitions.length, found: definitions.length },
    gaps: rows.filter((row) => row.isGap).map((row) => row.lines),
    failures: [],
    summary: [],
  };
}
