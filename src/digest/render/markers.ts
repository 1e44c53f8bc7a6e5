// tc's own words in a digest. All of them stand in brackets, and all brackets are written here.
import { counted } from "../lines.ts";
import type { Digest, LineRange } from "../types.ts";

/** What a usual footer costs. */
export const FOOTER_TOKENS = 25;
/** Room for any footer, whose command may hold a long path. */
export const FOOTER_CHARS = 200;

export const remark = (words: string): string => `[${words}]`;

export function gapMarker([first, last]: LineRange, caption = ""): string {
  return remark(`${first === last ? first : `${first}-${last}`}${caption && `: ${caption}`}`);
}

export const clipMarker = (chars: number): string => remark(`… ${chars} chars`);

/** Before a line whose earlier text a carriage return wiped out. */
export const OVERWRITTEN = remark("… overwritten");

/** Inside JSON, where tc's words have to be a string. */
export const jsonRemark = (words: string): string => `"${remark(words)}"`;

/** The last line of a digest that hides text. `retrieval` is such as `tc show 7f3a91c2 [A-B | --grep RE]`. */
export function footer({ lineCount, firstLine }: Pick<Digest, "lineCount" | "firstLine">, retrieval: string): string {
  return `${remark(`${counted(lineCount, "lines")} in full${firstLine ? `, with line ${firstLine} as 1` : ""}: ${retrieval}`)}\n`;
}
