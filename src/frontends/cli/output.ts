import { RunError } from "../../commands/run/index.ts";
import type { CompressReport } from "../../compress/types.ts";
import { messageOf } from "../../system/errors.ts";
import { emit, ReaderGone, STDERR, write } from "./io.ts";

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

/** Reports what went wrong around a command, and returns the status to exit with. That is still the command's. */
export function statusDespite(error: unknown, status: number): number {
  const cause = (error instanceof RunError && error.cause) || error;
  if (!(cause instanceof ReaderGone)) write(STDERR, `tc: ${messageOf(error)}\n`);
  return error instanceof RunError ? error.status : status;
}
