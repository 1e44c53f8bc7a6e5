// `tc discover` for a terminal.
import type { Discovery } from "../../conversation/transcripts/index.ts";
import { formatCount, formatCounted, formatDollars, formatShare, formatSigned } from "../../store/ledger/format.ts";
import type { Price } from "../../store/ledger/prices.ts";
import { table } from "./columns.ts";

export const CAVEAT =
  "This is an estimate. A replay cannot see the fetch-backs and reruns that digests would cause: tc stats counts those.";

type Money = Price & { usd: number };

function figures({ toolOutput, billed, weighted }: Discovery, money?: Money): string {
  const row = (name: string, total: number, { saved, share }: { saved: number; share: number | null }): string[] => [
    name,
    formatCount(total),
    formatSigned(saved),
    formatShare(share),
  ];
  const rows = [
    ["", "tokens", "tc would save", "share"],
    row(`Tool output, ${formatCounted(toolOutput.results, "results")}`, toolOutput.received, toolOutput),
  ];
  const { cacheRead, cacheWrite, longCacheWrite, output } = weighted.weights;
  const notes = [];
  if (billed.requests) {
    rows.push(row(`All billed, ${formatCounted(billed.requests, "requests")}`, billed.total, billed));
    rows.push(row("All billed, weighed by price", weighted.billed, weighted));
    notes.push(
      "In the bill, a saved token counts again in each later request until the context is compacted.",
      `Weights: uncached input 1, cache read ${cacheRead}, cache write ${cacheWrite} (${longCacheWrite} for an hour), output ${output}.`,
    );
  } else notes.push("These transcripts have no usage records, so the share of the bill is not known.");
  if (money && billed.requests) {
    const amount = formatDollars(money.usd);
    notes.push(`The weighed saving is about ${amount}, at $${money.usdPerMillion} a million (${money.source}).`);
  }
  if (toolOutput.savedInCodeMode) {
    const tokens = formatCount(toolOutput.savedInCodeMode);
    notes.push(`${tokens} of the saved tool output is in Codex's code mode, which needs tc init codex --gateway.`);
  }
  return `${table(rows, (column) => column > 0)}\n${[CAVEAT, ...notes].join("\n")}\n`;
}

function commands(title: string, all: Discovery["withoutTc"], limit: number): string {
  const rows = all.slice(0, limit).map(({ name, outputs, received, saved }) => {
    return [name, formatCount(outputs), formatCount(received), formatSigned(saved), formatCount(received - saved)];
  });
  const rest = all.length > limit ? `[${all.length - limit} more: --limit ${all.length}]\n` : "";
  return table([[title, "outputs", "received", "tc would save", "left"], ...rows], (column) => column > 0) + rest;
}

function skippedIn({ skipped: { badRows, otherRows, badFiles, outOfScope } }: Discovery): string {
  const parts = [
    badRows && formatCounted(badRows, "malformed rows"),
    otherRows && `${formatCounted(otherRows, "rows")} with no message or usage`,
    badFiles && formatCounted(badFiles, "unreadable or unknown files"),
    outOfScope && `${formatCounted(outOfScope, "files")} of another project or time (see --all and --since)`,
  ].filter(Boolean);
  return parts.length ? `Skipped: ${parts.join(", ")}.\n` : "";
}

export function discoveryText(found: Discovery, scope: string, limit: number, money?: Money): string {
  const { transcripts, toolOutput, withoutTc, deserveFilter } = found;
  if (!transcripts.claude && !transcripts.codex) {
    return `No transcripts for ${scope}, in ${found.searched.join(", ")}.\n${skippedIn(found)}`;
  }
  return [
    `Transcripts of ${scope}: ${transcripts.claude} from Claude Code, ${transcripts.codex} from Codex\n`,
    figures(found, money),
    `${formatCounted(toolOutput.withoutTc, "outputs")} would have been shortened, ${toolOutput.remembered} of them by context memory, and ${toolOutput.withTc} already had been.\n`,
    withoutTc.length && commands("Ran without tc", withoutTc, limit),
    deserveFilter.length &&
      `${commands("Deserve a filter", deserveFilter, limit)}No format knows these commands. See tc filters --help.\n`,
    skippedIn(found),
  ]
    .filter(Boolean)
    .join("\n");
}
