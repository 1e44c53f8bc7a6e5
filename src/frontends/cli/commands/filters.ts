import { Command, Option } from "clipanion";
import { forgetFilter, learnFilter } from "../../../commands/ci/learn.ts";
import { readLogs } from "../../../commands/ci/read.ts";
import {
  allFilters,
  findFilter,
  listFormats,
  runFilterTests,
  type TestResult,
  trySample,
} from "../../../config/filter-trials.ts";
import { warnIfUntrusted } from "../../../config/review.ts";
import { loadSettings } from "../../../config/settings.ts";
import { encodeDigest } from "../../../digest/encoding.ts";
import { counted } from "../../../digest/lines.ts";
import type { Digest, LineExplanation } from "../../../digest/types.ts";
import { UserError } from "../../../system/errors.ts";
import { columns } from "../columns.ts";
import { emit, openInput, readAll, readChunks, STDERR, STDIN, write } from "../io.ts";
import { stageOf, wholeNumber } from "../options.ts";

const category = "Settings";

class FiltersList extends Command {
  static override paths = [["filters"], ["filters", "list"]];
  static override usage = Command.Usage({
    category,
    description: "List your filters and the built-in formats",
    examples: [["As JSON", "$0 filters --json"]],
  });

  json = Option.Boolean("--json", false, { description: "Print JSON" });

  async execute(): Promise<void> {
    warnIfUntrusted();
    const formats = listFormats(loadSettings());
    const rows = formats.map(({ name, source, enabled, description }) => [
      enabled ? name : `${name} (off)`,
      source === "built-in" ? description : `${description} (${source})`.trim(),
    ]);
    emit(this.json ? `${JSON.stringify(formats)}\n` : columns(rows));
  }
}

abstract class SampleCommand extends Command {
  command = Option.String("--cmd", { description: "The command that printed the sample" });
  exitCode = Option.String("--exit-code", { description: "That command's exit status" });
  query = Option.String("--query", { description: "What the reader is looking for" });
  budget = Option.String("--budget", { description: "Tokens for context" });
  stage = Option.String("--stage", { description: "explore, edit, debug or verify" });

  protected read(file = "-"): Uint8Array {
    return readAll(openInput(file));
  }

  protected digest(sample: Uint8Array, filter: string | undefined, trial: boolean): Digest {
    const options = {
      command: this.command || undefined,
      exitCode: wholeNumber("--exit-code", this.exitCode, -Infinity),
      query: this.query || undefined,
      budget: wholeNumber("--budget", this.budget),
      stage: stageOf(this.stage),
      trial,
    };
    return trySample(loadSettings(), sample, options, filter || undefined);
  }
}

function verdict({ format, reason, tokensBefore, tokensAfter }: Digest): string {
  return `[${format}, ${reason}: about ${tokensBefore} -> ${tokensAfter} tokens]\n`;
}

function resultLines({ filter, name, faults, digest }: TestResult): string {
  if (!faults.length) return `ok    ${filter}: ${name}\n`;
  return `FAIL  ${filter}: ${name}: ${faults.join(", ")}\n${digest.trimEnd().replace(/^/gm, "      | ")}\n`;
}

class FiltersTest extends SampleCommand {
  static override paths = [["filters", "test"]];
  static override usage = Command.Usage({
    category,
    description: "Try a filter on a sample, or run the tests in filters' files",
    details:
      "The filter is a name or the path of a .toml file, and the sample a file or `-` for standard input. Without a sample, it runs the `[[tests]]` and exits with 1 if one fails. Nothing is stored.",
    examples: [
      ["See what a filter makes of a log", "$0 filters test deploy deploy.log"],
      ["Check every filter", "$0 filters test"],
    ],
  });

  filter = Option.String({ required: false });
  sample = Option.String({ required: false });

  async execute(): Promise<number> {
    warnIfUntrusted();
    if (this.sample) {
      const sample = this.read(this.sample);
      const digest = this.digest(sample, this.filter, true);
      emit(digest.body === undefined ? sample : encodeDigest(digest.body));
      write(STDERR, verdict(digest));
      return 0;
    }
    const settings = loadSettings();
    const filters = this.filter ? [findFilter(settings, this.filter)] : allFilters(settings);
    const results = filters.flatMap(runFilterTests);
    const failed = results.filter(({ faults }) => faults.length).length;
    emit(results.map(resultLines).join(""));
    for (const { name, tests } of filters)
      if (!tests?.length) emit(`none  ${name}: it has no [[tests]]; name a sample, or -\n`);
    emit(`${results.length - failed} passed, ${failed} failed\n`);
    return failed ? 1 : 0;
  }
}

function explainedRow({ line, shown, tier, why, score, features = {}, text }: LineExplanation): (string | number)[] {
  const effects = Object.entries(features).map(([name, effect]) => `${name} ${effect > 0 ? "+" : ""}${effect}`);
  const scored = score === undefined ? "" : `; score ${score} (${effects.join(", ")})`;
  return [line, shown ? "shown" : "hidden", tier, why + scored, `| ${text}`];
}

class FiltersExplain extends SampleCommand {
  static override paths = [["filters", "explain"]];
  static override usage = Command.Usage({
    category,
    description: "Say why each line of a sample is shown or hidden",
    details:
      "It reads a file or standard input, and decides as `tc pipe` would without plugins. Each line has its tier and what marked it, and an optional line its score with the features that weighed most. Nothing is stored.",
    examples: [
      ["With what is in force", "pytest 2>&1 | $0 filters explain --cmd pytest"],
      ["With a filter that is being written", "$0 filters explain deploy.log --filter ./deploy.toml"],
    ],
  });

  filter = Option.String("--filter", { description: "Apply this filter, by name or path, even to a small sample" });
  json = Option.Boolean("--json", false, { description: "Print JSON" });
  sample = Option.String({ required: false });

  async execute(): Promise<void> {
    warnIfUntrusted();
    const digest = this.digest(this.read(this.sample || undefined), this.filter, Boolean(this.filter));
    const { format, reason, explanation: lines = [] } = digest;
    if (this.json) return void emit(`${JSON.stringify({ format, reason, lines })}\n`);
    const rows = lines.map(explainedRow);
    emit(columns(rows) + (rows.length ? "" : "[every line passes unchanged]\n") + verdict(digest));
  }
}

class FiltersLearn extends Command {
  static override paths = [["filters", "learn"]];
  static override usage = Command.Usage({
    category,
    description: "Write a filter that hides what a project's passing runs print",
    details:
      "It reads logs as `tc ci` does, and writes the lines that all of them share to the project's .tc/filters/learned.toml, which you can edit. Like any file there, it applies after `tc trust`.",
    examples: [
      ["Learn from two runs of one job", "$0 filters learn green-1.log green-2.log"],
      ["Remove the filter", "$0 filters learn --reset"],
    ],
  });

  name = Option.String("--name", { description: "The filter's name, to keep one for each job" });
  reset = Option.Boolean("--reset", false, { description: "Remove the filter or, with logs, replace it" });
  files = Option.Rest({ name: "log" });

  async execute(): Promise<void> {
    const name = this.name || undefined;
    if (this.files.length) {
      const logs = readLogs(this.files, readChunks(STDIN));
      const { path, patternCount } = learnFilter(logs, { name, replaces: this.reset });
      emit(`Wrote ${counted(patternCount, "patterns")} to ${path}\n`);
    } else if (this.reset) {
      const path = forgetFilter(name);
      emit(path ? `Removed ${path}\n` : "There is no learned filter.\n");
    } else throw new UserError("Name the logs of passing runs, or - for standard input.");
    warnIfUntrusted();
  }
}

export default [FiltersList, FiltersTest, FiltersExplain, FiltersLearn];
