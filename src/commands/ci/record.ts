// Runs a command with its output going straight through, and keeps that output as a log.
import { withExactBytes } from "../../system/arguments.ts";
import { messageOf } from "../../system/errors.ts";
import { extraDescriptors } from "../../system/libc.ts";
import { shellWord } from "../../system/shell.ts";
import { Child, RunError } from "../run/child.ts";
import { MAX_LOG_BYTES } from "./read.ts";
import type { CiLog } from "./types.ts";

const NEWLINE = 10;

/** The latest output, up to the limit. Of what came before, only the line breaks stay, so that numbers hold. */
class Tail {
  private readonly chunks: Uint8Array[] = [];
  private size = 0;
  private droppedLines = 0;

  add(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    for (this.size += chunk.length; this.size > MAX_LOG_BYTES; ) {
      const [oldest] = this.chunks.splice(0, 1);
      this.size -= oldest.length;
      for (let at = oldest.indexOf(NEWLINE); at >= 0; at = oldest.indexOf(NEWLINE, at + 1)) this.droppedLines++;
    }
  }

  get bytes(): Uint8Array {
    return Buffer.concat([Buffer.alloc(this.droppedLines, NEWLINE), ...this.chunks]);
  }
}

/** Throws a `RunError`, with the status to exit with, if the program cannot be started or if `write` throws. */
export async function recordCommand(
  argv: readonly string[],
  write: (bytes: Uint8Array) => void,
): Promise<Required<CiLog>> {
  const child = new Child(withExactBytes(argv), { descriptors: extraDescriptors() });
  const tail = new Tail();
  try {
    for await (const chunk of child.output()) {
      write(chunk);
      tail.add(chunk);
    }
    return { name: argv.map(shellWord).join(" "), exitCode: await child.status, bytes: tail.bytes };
  } catch (error) {
    throw new RunError(messageOf(error), await child.status, error);
  } finally {
    await child.close();
  }
}
