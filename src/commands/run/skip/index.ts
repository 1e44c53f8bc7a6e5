/**
 * Skips a listed read-only command if all that decides its output is as it was at the last run. The stored original
 * then stands in for the command. In any doubt, and on any error, the command runs.
 */
import { fstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { compressStream } from "../../../compress/index.ts";
import type { CompressOptions } from "../../../compress/types.ts";
import type { Settings } from "../../../config/settings.ts";
import { openOriginal } from "../../../store/originals.ts";
import { Spool } from "../../../store/spool.ts";
import { shellCommand, systemShell } from "../../../system/dialects.ts";
import { messageOf } from "../../../system/errors.ts";
import { hashOf, RUNS, statePaths, writePrivate } from "../../../system/files.ts";
import { RunError } from "../child.ts";
import type { RunReport } from "../index.ts";
import { gitFingerprint } from "./git.ts";
import { outputOf } from "./probe.ts";

interface EarlierRun {
  output: Uint8Array;
  exitCode: number;
}

interface RunRecord {
  fingerprint: string;
  id: string;
  exitCode: number;
}

type Fingerprint = () => Promise<string>;

/** These differ from call to call, or concern only tc. Every other variable may be the command's business. */
const PASSING_VARIABLE = /^(?:_|OLDPWD|SHLVL|TRACEPARENT|CODEX_TOOL_CALL_ID|TC_\w+)$/;
const PLAIN_SCRIPT = /^(?:[\w@%+=:,./ -]|(?<=\w)~)+$/;
const NAMES_A_STREAM = /\/dev\/(?:fd|stdin)|\/proc\/self/;
/** From here on, a status tells of a program that could not start, a signal, or git's "fatal". */
const FIRST_ABNORMAL_STATUS = 126;
const NOTICE = "[cached: not run again, since its fingerprint has not changed]\n";
const MOST_BYTES = 32 << 20;

const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

/** An entry is the words that a command starts with, and after `=>` the script that gives its fingerprint. */
function fingerprintFor(words: readonly string[], entries: readonly string[], cwd: string): Fingerprint | undefined {
  const entry = entries
    .map((text) => text.split(/=>(.*)/s))
    .find(([start]) => wordsOf(start).every((word, index) => words[index] === word));
  const script = entry?.[1];
  if (script?.trim()) {
    // Input is beyond any fingerprint.
    const hasInput = !fstatSync(0).isCharacterDevice() || words.some((word) => NAMES_A_STREAM.test(word));
    return hasInput ? undefined : async () => script + (await outputOf(shellCommand(script, systemShell()), cwd));
  }
  return entry && words[0] === "git" ? () => gitFingerprint(words.slice(1), cwd) : undefined;
}

function keyOf(argv: readonly string[], program: string, cwd: string): string {
  const path = Bun.which(program, { cwd }) ?? program;
  const variables = Object.entries(process.env).filter(([name]) => !PASSING_VARIABLE.test(name));
  return hashOf(JSON.stringify([argv, cwd, path, statSync(path).mtimeMs, variables.sort()]));
}

/** One run of a listed command: `replay` stands in for it, or else `watch` and `remember` prepare for the next. */
export class Skipping {
  private chunks: Uint8Array[] = [];
  private bytes = 0;

  private constructor(
    private readonly path: string,
    private readonly fingerprint: Fingerprint,
    private readonly before: string,
    private readonly keepSecrets: boolean,
  ) {}

  /** Nothing, unless the command is listed and its state has a fingerprint. */
  static async of(
    argv: readonly string[],
    options: CompressOptions,
    settings: Settings,
  ): Promise<Skipping | undefined> {
    if ((options.raw ?? settings.raw) || options.dryRun || !settings.store) return undefined;
    const [shell, option, script = ""] = argv;
    const isPlainScript = argv.length === 3 && /\/\w*sh$/.test(shell) && option === "-c" && PLAIN_SCRIPT.test(script);
    const words = isPlainScript ? wordsOf(script) : argv;
    const cwd = resolve(options.cwd || ".");
    try {
      const fingerprint = fingerprintFor(words, settings.skip_reruns, cwd);
      if (!fingerprint) return undefined;
      const path = join(statePaths().data, RUNS, keyOf(argv, words[0], cwd));
      return new Skipping(path, fingerprint, hashOf(await fingerprint()), settings.keep_secrets);
    } catch {
      return undefined;
    }
  }

  /** Gives `write` the digest of the last run, if that can stand in for this one. */
  async replay(write: (bytes: Uint8Array) => void, options: CompressOptions): Promise<RunReport | undefined> {
    const earlier = this.earlier();
    if (!earlier) return undefined;
    const { output, exitCode } = earlier;
    try {
      write(Buffer.from(NOTICE));
      return { ...(await compressStream([output], write, { ...options, exitCode })), exitCode, cached: true };
    } catch (error) {
      throw new RunError(messageOf(error), exitCode, error);
    }
  }

  /** The last run, if the state is the same and its very bytes are stored. */
  private earlier(): EarlierRun | undefined {
    try {
      const { fingerprint, id, exitCode }: RunRecord = JSON.parse(readFileSync(this.path, "utf8"));
      const original = fingerprint === this.before ? openOriginal(id) : undefined;
      return original?.maskedSecrets === 0 ? { output: Buffer.concat([...original.parts()]), exitCode } : undefined;
    } catch {
      return undefined;
    }
  }

  watch(chunk: Uint8Array): void {
    this.bytes += chunk.length;
    if (this.bytes <= MOST_BYTES) this.chunks.push(chunk);
    else this.chunks = [];
  }

  /** Keeps the run that was watched, unless the state changed meanwhile. */
  async remember(exitCode: number): Promise<void> {
    // Output that tc had no pipe for looks the same as none.
    if (exitCode >= FIRST_ABNORMAL_STATUS || !this.chunks.length) return;
    const spool = new Spool({ keepSecrets: this.keepSecrets });
    try {
      if (hashOf(await this.fingerprint()) !== this.before) return;
      for (const chunk of this.chunks) await spool.write(chunk);
      const record: RunRecord = { fingerprint: this.before, id: await spool.commit(), exitCode };
      writePrivate(this.path, JSON.stringify(record));
    } catch {
      // The command will run next time too.
    } finally {
      spool.close();
    }
  }
}
