import { expect, test } from "bun:test";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const budgetFor = (input) => JSON.parse(box.tc(["lean", "--json"], { input }).stdout);

test.each([
  ["Thanks!", 50],
  ["Is the build green?", 100],
  ["How many tests are there?", 200],
  ["Could you fix the login test?", 300],
  ["The login page hangs", 400],
  ["Why does the login test fail?", 600],
  ["Write a guide to the API", 1200],
  ["Briefly: why does it fail?", 300],
  ["Explain the cache step by step", 1200],
  ["Fix these:\n- login\n- logout\n- signup", 500],
  ["\ufeffFix these:\r\n\r\n- login\r\n- logout\r\n- signup\r\n", 500],
  ["Fix this\n```\n// why? how? explain in detail\n```", 500],
  ["Explain it in 6,000 words", 8000],
])("%j gets %d tokens", (message, tokens) => {
  expect(budgetFor(message)).toMatchObject({ tokens, basis: "heuristic" });
});

test("the text says that it is a heuristic, and why", () => {
  expect(box.tc(["lean", "why", "is", "it", "slow?"]).stdout).toContain(
    "A heuristic, from the wording alone (explanation: 600)",
  );
});

test("an empty message is refused", () => {
  expect(box.tc(["lean"], { input: " \n" }).stderr).toContain("The message is empty.");
});
