import { expect, test } from "bun:test";
import { runCommand } from "../../src/commands/run/index.ts";
import { sandbox } from "../support/tc.ts";
import { textOf } from "./agent.ts";

const passing = (name) => Array.from({ length: 80 }, (_, n) => `=== RUN   ${name}${n}\n--- PASS: ${name}${n} (0.00s)`);
const failing = (name, message) => [`=== RUN   ${name}`, `    a_test.go:9: ${message}`, `--- FAIL: ${name} (0.00s)`];
const first = textOf([...passing("TestCart"), ...failing("TestSum", "the sum is off by one"), ...passing("TestList")]);
const secondWith = (message) =>
  textOf([...passing("TestOrder"), ...failing("TestTax", message), "FAIL", "FAIL\texample.com/shop\t0.70s"]);

async function paused(box, options = {}) {
  const pieces = [];
  const partials = { silenceMs: 250, intervalMs: 60_000 };
  const argv = ["sh", "-c", "cat first; sleep 0.7; cat second; exit 1"];
  const write = (bytes) => pieces.push(Buffer.from(bytes).toString());
  await runCommand(argv, write, { cwd: box.cwd, command: "go test -v ./...", partials, ...options });
  expect(pieces.length).toBe(2);
  return pieces;
}

test("a command that pauses shows each line once", async () => {
  const [early, final] = await paused(sandbox({ first, second: secondWith("no rate for NL") }));
  expect(early).toContain("the sum is off by one");
  expect(final).not.toContain("the sum is off by one");
  for (const fact of ["TestTax", "no rate for NL", "FAIL\texample.com/shop"]) expect(final).toContain(fact);
});

test("a later failure with an earlier one's cause is named beside it", async () => {
  const [, final] = await paused(sandbox({ first, second: secondWith("the sum is off by one") }));
  expect(final).toContain("TestTax");
  expect(final).toMatch(/TestSum|the sum is off by one/);
});

test("a command that pauses is still compared with its last run", async () => {
  const message = `no rate for NL: ${"the table has none for that country and year; ".repeat(8)}`;
  const box = sandbox({ first, second: secondWith(message) });
  await paused(box, { session: "pauses" });
  const [, final] = await paused(box, { session: "pauses" });
  expect(final).toContain("the last run");
  expect(final).not.toContain(message.trim());
});
