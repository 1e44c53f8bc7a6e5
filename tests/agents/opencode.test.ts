import { expect, test } from "bun:test";
import { sandbox } from "../support/tc.ts";

test("opencode keeps its own result while the saved output lacks the end that it shows", () => {
  const whole = `${Array.from({ length: 5000 }, (_, n) => `checked item ${n}\n`).join("")}error: no price\n`;
  const answer = (saved) => {
    const box = sandbox({ saved });
    const call = {
      cwd: box.cwd,
      command: "./check",
      exit: 3,
      output: "...output truncated...\n\nerror: no price\n",
      outputPath: `${box.cwd}/saved`,
    };
    return box.tc(["hook", "opencode"], { input: JSON.stringify({ sessionID: "one", call }) }).stdout;
  };
  expect(JSON.parse(answer(whole)).output).toContain("error: no price");
  expect(answer(whole.slice(0, 40_000))).toBe("");
});
