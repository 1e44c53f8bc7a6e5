// What the benchmarks share. Runs are interleaved, and medians count.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** An empty compiled Bun program, which start-up times are set against. */
export async function emptyProgram(box) {
  const [entry, built, copy] = [box.write("empty.ts", ""), join(box.root, "built"), join(box.root, "empty")];
  await Bun.build({
    entrypoints: [entry],
    format: "esm",
    splitting: true,
    bytecode: true,
    compile: { outfile: built },
  });
  // Written in one piece, as tc's build does, so that the system caches both alike.
  writeFileSync(copy, readFileSync(built), { mode: 0o755 });
  return copy;
}

/** The median time of each call, in milliseconds. A call's `prepare` is not timed. */
export async function medians(calls, rounds) {
  const times = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, { prepare, run }] of Object.entries(calls)) {
      const prepared = await prepare?.();
      const start = performance.now();
      await run(prepared);
      times[name] = [...(times[name] ?? []), performance.now() - start];
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, quantile(all, 0.5)]));
}

export const rounded = (value) => Number(value.toPrecision(value < 100 ? 2 : 3));

export const sizeName = (bytes) => (bytes < 1e6 ? `${bytes / 1e3} KB` : `${bytes / 1e6} MB`);

/** Prints rows of like objects as a Markdown table. */
export function printTable(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells) =>
    `| ${cells.map((cell) => (typeof cell === "number" ? rounded(cell) : (cell ?? ""))).join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column])));
  console.log([`\n${title}\n`, line(columns), line(columns.map(() => "---")), ...body].join("\n"));
}

export const quantile = (times, share) =>
  Number(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(2));
