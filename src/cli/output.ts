import type { CompressReport } from "../index.ts";
import { emit } from "./io.ts";

/** Where a digest goes: standard output, as it is or inside the JSON of `--json`. */
export interface Output {
  write(bytes: Uint8Array): void;
  end(report: CompressReport & { exitCode?: number }): void;
}

/** The content comes first and in pieces, so an original of any size can pass. */
function jsonOutput(): Output {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let opening = '{"content":"';
  const writeText = (text: string, after = ""): void => {
    emit(opening + JSON.stringify(text).slice(1, -1) + after);
    opening = "";
  };
  return {
    write: (bytes) => writeText(decoder.decode(bytes, { stream: true })),
    end: (report) => writeText(decoder.decode(), `",${JSON.stringify(report).slice(1)}\n`),
  };
}

export function outputFor({ json }: { json: boolean }): Output {
  return json ? jsonOutput() : { write: emit, end() {} };
}
