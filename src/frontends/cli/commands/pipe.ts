import { closeSync, fstatSync } from "node:fs";
import { Command, Option } from "clipanion";
import { digestPipe } from "../../../commands/run/index.ts";
import { compressStream } from "../../../compress/index.ts";
import { shellWord } from "../../../system/shell.ts";
import { openInput, readChunks, STDIN } from "../io.ts";
import { DigestCommand, wholeNumber } from "../options.ts";
import { outputFor } from "../output.ts";

function isPipe(fd: number): boolean {
  const stats = fstatSync(fd);
  return stats.isFIFO() || stats.isSocket();
}

function* chunksOf(fds: number[]): Generator<Uint8Array> {
  for (const fd of fds) {
    yield* readChunks(fd);
    if (fd !== STDIN) closeSync(fd);
  }
}

class PipeCommand extends DigestCommand {
  static override paths = [["pipe"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Digest standard input or files",
    details:
      "Prints every failure and the tool's own summary, marks what it hides, and stores the original for `tc show`. Small output and source code pass unchanged. Several files are read as one, as by `cat`.",
    examples: [
      ["Digest a test run", "pytest 2>&1 | $0 pipe --cmd pytest"],
      ["Look for one thing in a log", '$0 pipe server.log --query "payment timeout"'],
      ["See the decision, and store nothing", "$0 pipe build.log --json --dry-run"],
    ],
  });

  command = Option.String("--cmd", { description: "The command that printed the output, as a hint" });
  exitCode = Option.String("--exit-code", { description: "That command's exit status" });
  files = Option.Rest({ name: "file" });

  async execute(): Promise<number> {
    const named = this.files.filter((file) => file !== "-");
    const command = this.command || (named.length ? `cat ${named.map(shellWord).join(" ")}` : undefined);
    const exitCode = wholeNumber("--exit-code", this.exitCode, -Infinity);
    const options = { ...this.compressOptions(), command, exitCode, via: "pipe" };
    const fds = this.files.length ? this.files.map(openInput) : [STDIN];
    const output = outputFor(this);
    const { signal, ...report } =
      fds.length === 1 && isPipe(fds[0])
        ? await digestPipe(fds[0], output.write, { ...options, partials: this.json ? false : undefined })
        : { signal: undefined, ...(await compressStream(chunksOf(fds), output.write, options)) };
    output.end(report);
    return signal ? 128 + (await import("node:os")).constants.signals[signal] : 0;
  }
}

export default [PipeCommand];
