import { Command, Option } from "clipanion";
import { type BenchReport, bench, type CaseScore, type Totals } from "../../../commands/bench/index.ts";
import { columns } from "../columns.ts";
import { emit } from "../io.ts";
import { stageOf, wholeNumber } from "../options.ts";

const HEADINGS = ["FAMILY", "CASES", "TOKENS", "SHOWN", "REDUCTION", "FACTS KEPT", "WHOLE CASES", "COST", "MEAN COST"];

function totalsTable({ families, all, counter }: BenchReport): string {
  const row = ([family, totals]: [string, Totals]): (string | number)[] => {
    const { cases, rawTokens, shownTokens, reduction, factsKept, wholeCases, cost, meanCost } = totals;
    const shares = [reduction, factsKept, wholeCases, cost, meanCost].map((share) =>
      `${share.toFixed(1)}%`.padStart(6),
    );
    return [family, cases, rawTokens, shownTokens, ...shares];
  };
  const table = columns([HEADINGS, ...Object.entries(families).map(row), row(["all", all])]);
  return `${table}Tokens are ${counter}. Cost is the tokens shown, plus the whole output of each case that lost a fact.\n`;
}

function caseLines({ id, format, rawTokens, shownTokens, lost }: CaseScore): string {
  const losses = lost.map((fact) => `  lost ${JSON.stringify(fact)}\n`);
  return `${id} (${format}): ${rawTokens} -> ${shownTokens}\n${losses.join("")}`;
}

class BenchCommand extends Command {
  static override paths = [["bench"]];
  static override usage = Command.Usage({
    category: "Settings",
    description: "Score tc on labelled outputs: reduction, facts kept and cost",
    details:
      "The folder holds cases*.jsonl, whose rows have `file` and `facts`, and may have `id`, `family`, `command`, `exit` and `query`. In a checkout of tc it defaults to tests/fixtures/tools. Your settings, filters and plugins apply; nothing is stored.",
    examples: [
      ["Score your own captures", "$0 bench captures/"],
      ["Each pytest case, at a small budget", "$0 bench --only pytest --cases --budget 500"],
    ],
  });

  json = Option.Boolean("--json", false, { description: "Print the totals and every case as JSON" });
  cases = Option.Boolean("--cases", false, { description: "List every case, not only those that lost a fact" });
  only = Option.String("--only", { description: "Only the cases whose family or id holds this text" });
  query = Option.Boolean("--query", true, {
    description: "With --no-query, leave out the cases' queries, as in a hook",
  });
  budget = Option.String("--budget", { description: "Tokens for context" });
  stage = Option.String("--stage", { description: "explore, edit, debug or verify" });
  model = Option.String("--model", { description: "Count for this model instead of o200k_base" });
  folder = Option.String({ required: false });

  async execute(): Promise<void> {
    const report = await bench(this.folder || undefined, {
      only: this.only,
      withoutQuery: !this.query,
      budget: wholeNumber("--budget", this.budget),
      stage: stageOf(this.stage),
      model: this.model,
    });
    const listed = report.cases.filter(({ lost }) => this.cases || lost.length);
    emit(this.json ? `${JSON.stringify(report)}\n` : listed.map(caseLines).join("") + totalsTable(report));
  }
}

export default [BenchCommand];
