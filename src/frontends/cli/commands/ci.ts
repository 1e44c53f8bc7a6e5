import { appendFileSync } from "node:fs";
import { isatty } from "node:tty";
import { Command, Option } from "clipanion";
import { printReports } from "../../../commands/ci/print.ts";
import { readLogs } from "../../../commands/ci/read.ts";
import { recordCommand } from "../../../commands/ci/record.ts";
import { summariseLogs } from "../../../commands/ci/summarise.ts";
import { CI_FORMATS, type CiLog } from "../../../commands/ci/types.ts";
import { encodeDigest } from "../../../digest/encoding.ts";
import { UserError } from "../../../system/errors.ts";
import { emit, readChunks, STDIN } from "../io.ts";
import { choiceOf, wholeNumber } from "../options.ts";
import { statusDespite } from "../output.ts";

/** The parser gives the words before and after `--` as one list. */
function commandLength(): number | undefined {
  const dashes = process.argv.indexOf("--");
  return dashes < 0 ? undefined : process.argv.length - dashes - 1;
}

class CiCommand extends Command {
  static override paths = [["ci"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Say why a CI job failed",
    details:
      "Reads logs from files or standard input, plain, gzipped or in a zip, and prints the failing step's failures and last lines. Ranges in brackets are the log's own line numbers. Secrets are masked, and nothing is stored. After `--`, it runs a command, passes its output and status on, and reports only if it fails.",
    examples: [
      ["A failed run on GitHub", "gh run view --log-failed | $0 ci"],
      ["Without what a passing run printed too", "$0 ci red.log --baseline green.log"],
      ["As a comment for a pull request", "$0 ci logs.zip --format markdown"],
      ["Within a job", "$0 ci -- npm test"],
    ],
  });

  format = Option.String("--format", { description: "text, markdown, json, or github for text and annotations" });
  json = Option.Boolean("--json", false, { description: "The same as --format json" });
  baselines = Option.Array("--baseline", [], { description: "The log of a passing run; may be repeated" });
  filters = Option.Array("--filter", [], { description: "Also apply this filter, by name or path; may be repeated" });
  summary = Option.String("--summary", { description: "Also append the report, as Markdown, to this file" });
  query = Option.String("--query", { description: "What else the reader is looking for, in any step" });
  budget = Option.String("--budget", { description: "Tokens for context, per log (3000)" });
  words = Option.Rest({ name: "file" });

  async execute(): Promise<number> {
    const length = commandLength();
    if (length === undefined) {
      if (!this.words.length && isatty(STDIN))
        throw new UserError("Name a log, pipe one in, or give a command after --.");
      this.reporter(this.summary)(readLogs(this.words.length ? this.words : ["-"], readChunks(STDIN)));
      return 0;
    }
    if (!length) throw new UserError("Name a program after --, as in: tc ci -- npm test");
    if (length < this.words.length) throw new UserError("Give logs or a command, not both.");
    return this.run(this.reporter(this.summary ?? process.env.GITHUB_STEP_SUMMARY));
  }

  /** Checks the options now, so that a mistake shows before a command runs. */
  private reporter(summaryFile?: string): (logs: Iterable<CiLog>) => void {
    const format = choiceOf("--format", this.format, CI_FORMATS) ?? (this.json ? "json" : "text");
    const [baselines, filters] = [this.baselines.filter(Boolean), this.filters.filter(Boolean)];
    const options = { query: this.query || undefined, budget: wholeNumber("--budget", this.budget), filters };
    return (logs) => {
      const reports = summariseLogs(logs, { ...options, baseline: baselines.length ? readLogs(baselines) : undefined });
      emit(encodeDigest(printReports(reports, format)));
      if (summaryFile) appendFileSync(summaryFile, `\n${printReports(reports, "markdown", false)}`);
    };
  }

  /** Whatever goes wrong with the report, the status is the command's. */
  private async run(report: (logs: CiLog[]) => void): Promise<number> {
    let status = 0;
    try {
      const log = await recordCommand(this.words, emit);
      status = log.exitCode;
      if (!status) return 0;
      emit(`\n[exit status ${status}; the digest follows]\n`);
      report([log]);
    } catch (error) {
      return statusDespite(error, status);
    }
    return status;
  }
}

export default [CiCommand];
