// Takes screenshots of the dashboard: `bun tests/http/screenshots.ts FOLDER`. docs/dashboard.png is overview-light.png.
// The data are the fixtures, run through a hook or a pipe, and then dated over a month.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.ts";
import { throughHook } from "../support/hook-runs.ts";
import { DAY_MS, recordsIn, writeRecords } from "../support/ledger.ts";
import { startServer } from "../support/serve.ts";
import { FIXTURES, idIn, sandbox } from "../support/tc.ts";

const TOOLS = join(FIXTURES, "tools");
const DAYS = 30;
const VIEWS = {
  light: { colorScheme: "light", viewport: { width: 1200, height: 804 } },
  dark: { colorScheme: "dark", viewport: { width: 1200, height: 860 } },
  phone: { colorScheme: "light", viewport: { width: 375, height: 1400 } },
};

const box = sandbox();
const lists = ["native", "javascript", "python"].map((name) =>
  readFileSync(join(TOOLS, `cases-${name}.jsonl`), "utf8"),
);
const cases = lists.flatMap((list) => list.trim().split("\n")).map((line) => JSON.parse(line));
const projects = ["shop", "billing"].map((name) => join(box.root, name));
const ids = cases.reverse().map(({ file, command, exit }, at) => {
  if (at % 5 === 4) return idIn(box.tc(["pipe", join(TOOLS, file), "--cmd", command, "--exit-code", `${exit}`]).stdout);
  return throughHook(box, readFileSync(join(TOOLS, file), "utf8"), command, { cwd: projects[Number(at % 3 === 0)] }).id;
});
// Two fetch-backs, so that their cost shows.
for (const id of ids.filter(Boolean).slice(-2)) box.tc(["show", id, "1-20"]);
const records = recordsIn(box);
writeRecords(
  box,
  records.map((record, at) => ({
    ...record,
    project: record.project.replace(box.root, "/home/dev"),
    time: record.time - Math.floor((1 - (at + 1) / records.length) * DAYS) * DAY_MS,
  })),
);

const server = await startServer(box);
const browser = await launchBrowser(box);
const id = ids[cases.findIndex((one) => one.id === "pytest-failures")];
const pages = {
  overview: "",
  week: "?days=7",
  runs: "runs",
  signpost: "../..",
  run: `run?id=${id}`,
  recall: "recall?words=assertion+failed",
};
for (const [view, options] of Object.entries(VIEWS)) {
  const page = await browser.newPage(options);
  for (const [name, path] of Object.entries(pages)) {
    await page.goto(server.links.dashboard + path);
    await page.screenshot({ path: join(process.argv[2] ?? ".", `${name}-${view}.png`) });
  }
}
await browser.close();
await server.stop();
rmSync(box.root, { recursive: true });
