import { expect, test } from "bun:test";
import { agent, sourceOf, textOf, wordsOf } from "./agent.ts";

const SMALL = ["--budget", "300"];
const report = (run) => textOf(wordsOf(400).map((line, index) => `${line} ${run * 1000 + index}`));
const lineOf = (run, number) => report(run).split("\n")[number - 1];

/** The second run's digest, after the agent has gone back for the first in some way. */
function after(goBack, command = "./report") {
  const context = agent();
  const { id, content } = context.see("./report", report(1), SMALL);
  expect(content).not.toContain(lineOf(1, 200));
  goBack(context, id);
  return context.see(command, `started\n${report(2)}`, SMALL).content;
}
const plain = after(() => {});

test.each([
  ["with the session", ({ tc }, id) => tc(["show", id, "200-204", "--session", "one"])],
  ["seen as a command", ({ see }, id) => see(`/usr/bin/tc show ${id} 200-204`, "one\n")],
])("after tc show of a range %s, the next run shows those lines and no others", (_, goBack) => {
  const added = after(goBack)
    .split("\n")
    .filter((line) => !plain.includes(line) && !line.startsWith("["));
  expect(added).toEqual([200, 201, 202, 203, 204].map((number) => lineOf(2, number)));
});

test.each([
  ["a search of the original", ({ tc }, id) => tc(["show", id, "--grep", "1200", "--session", "one"])],
  ["a search seen as a command", ({ see }, id) => see(`tc show ${id} | grep 1200`, "one\n")],
  ["a rerun through a filter", ({ see }) => see("./report | grep 1200", "one\n")],
])("%s widens nothing", (_, goBack) => {
  expect(after(goBack)).toBe(plain);
});

test.each([
  ["a fetch of everything", ({ tc }, id) => tc(["show", id, "--session", "one"])],
  ["a raw rerun", ({ see }) => see("./report", textOf(sourceOf(3)), ["--raw"])],
])("%s widens the digests of that command alone", (_, goBack) => {
  expect(after(goBack).length).toBeGreaterThan(plain.length * 1.3);
  expect(after(goBack, "./other")).toBe(plain);
});
