import type { Late } from "../../compress/compressor.ts";
import { compressStream } from "../../compress/index.ts";
import type { CompressOptions, CompressResult } from "../../compress/types.ts";
import { loadSettings, type Settings } from "../../config/settings.ts";
import { type ConfinedResult, type Confinement, runConfined } from "../../system/confined.ts";
import { UserError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { shellWord } from "../../system/shell.ts";

const MAX_OUTPUT_MB = 256;
const MAX_FILE_MB = 4096;

export interface AllowedRunOptions extends CompressOptions, Pick<Confinement, "signal" | "onOutput"> {
  cwd: string;
}

export interface AllowedRun extends CompressResult, Pick<ConfinedResult, "killed"> {
  /** How the program ended, such as `exit code 1`. */
  ending: string;
}

/** Throws unless `argv` starts with the exact words of an entry of the `mcp.allow` setting. */
export function checkAllowed(argv: readonly string[], { "mcp.allow": allowed }: Settings): void {
  const starts = (entry: string): boolean =>
    entry
      .trim()
      .split(/\s+/)
      .every((word, index) => argv[index] === word);
  if (allowed.some(starts)) return;
  const rule = `The user's setting mcp.allow lets argv start with the words of: ${allowed.join(", ") || "nothing"}.`;
  throw new UserError(`${JSON.stringify(argv)} is not allowed. ${rule}`);
}

function endingOf({ exitCode, signal, killed }: ConfinedResult, seconds: number): string {
  if (killed === "timeout") return `killed after ${seconds} s, the limit set by mcp.timeout_seconds`;
  if (killed === "output") return `killed after ${MAX_OUTPUT_MB} MB of output`;
  if (killed) return "cancelled";
  return `exit code ${exitCode}${signal ? `, ${signal}` : ""}`;
}

/** Runs `argv` under the `mcp.*` settings as they are now, and digests what it printed on both streams. */
export async function runAllowed(argv: readonly string[], given: AllowedRunOptions): Promise<AllowedRun> {
  const { signal, onOutput, ...options } = given;
  const settings = loadSettings(options.cwd);
  if (!settings["mcp.run"]) throw new UserError("the user has turned running off (the setting mcp.run)");
  checkAllowed(argv, settings);
  if (!isFolder(options.cwd)) throw new UserError(`${options.cwd} is not a folder`);

  const seconds = settings["mcp.timeout_seconds"];
  let result!: ConfinedResult;
  const output = new ReadableStream<Uint8Array>({
    async start(controller) {
      result = await runConfined(argv, {
        cwd: options.cwd,
        signal,
        mergeStderr: true,
        timeoutMs: seconds * 1000,
        cpuSeconds: seconds * navigator.hardwareConcurrency,
        memoryMb: settings["mcp.memory_mb"],
        fileMb: MAX_FILE_MB,
        maxOutputBytes: MAX_OUTPUT_MB << 20,
        passEnv: settings["mcp.env"],
        onOutput(chunk) {
          controller.enqueue(chunk);
          onOutput?.(chunk);
        },
      });
      controller.close();
    },
  });
  const pieces: Uint8Array[] = [];
  const command = argv.map(shellWord).join(" ");
  const late = (): Late => ({ exitCode: result.exitCode, killed: result.killed });
  const report = await compressStream(output, (bytes) => pieces.push(bytes), { ...options, command }, late);
  const content = Buffer.concat(pieces).toString();
  return { ...report, content, killed: result.killed, ending: endingOf(result, seconds) };
}
