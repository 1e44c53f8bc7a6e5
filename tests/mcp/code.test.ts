import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../support/tc.ts";
import { connect } from "./support.ts";

const RATES = Array.from({ length: 120 }, (_, n) => `RATE_${n} = price_of("item number ${n}") * 1.19\n`).join("");
const box = sandbox({
  "cart.py": "def total(a):\n    return tax(a[0])\n\ndef tax(a):\n    return 0\n",
  "rates.py": RATES,
});
const outside = box.write(join(box.root, "private", "notes.py"), "def total(): pass\n");
let mcp: Awaited<ReturnType<typeof connect>>;
beforeAll(async () => {
  mcp = await connect(box, { roots: [box.cwd] });
});
afterAll(() => mcp.close());
const text = async (name, args) => (await mcp.call(name, args)).text;

test("search and refs answer as the commands do", async () => {
  expect(await text("search", { query: "total" })).toBe(box.tc(["search", "total"]).stdout);
  expect(await text("refs", { name: "tax" })).toContain("[cart.py:1-2 total]\n2\treturn tax(a[0])");
});

test("read takes several ranges, files or symbols", async () => {
  expect(await text("read", { path: "cart.py", range: "1-1,4-4", more: ["rates.py:3"] })).toBe(
    box.tc(["read", "cart.py", "1-1,4-4", "rates.py:3"]).stdout,
  );
  expect(await text("read", { symbol: "total", more: ["tax"] })).toBe(box.tc(["symbol", "total", "tax"]).stdout);
});

test("no tool reads outside the roots", async () => {
  const calls = {
    search: { query: "total", path: outside },
    refs: { name: "total", path: ".." },
    read: { path: "cart.py", more: [outside] },
  };
  for (const [name, args] of Object.entries(calls)) expect(await text(name, args)).toContain("outside the allowed");
});

test("grep takes plain text, and a limit", async () => {
  expect(await text("grep", { pattern: "tax(a[0])", literal: true })).toBe("cart.py\n2\t    return tax(a[0])\n");
  const limited = await text("grep", { pattern: "RATE", limit: 2 });
  expect(limited.match(/^\d+\t/gm)).toHaveLength(2);
  expect(limited).toContain("matches 1-2 of 120; the next: skip=2");
});

test.each([
  ["read", { path: "rates.py" }],
  ["grep", { pattern: "RATE_" }],
])("%s refers back only within a session that the call names", async (name, args) => {
  const whole = await text(name, args);
  expect(await text(name, args)).toBe(whole);
  expect(await text(name, { ...args, session: name })).toBe(whole);
  expect((await text(name, { ...args, session: name })).length).toBeLessThan(whole.length / 4);
  expect(await text(name, { ...args, session: `${name} after compaction` })).toBe(whole);
});
