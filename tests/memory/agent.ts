import { compress } from "../../src/compress/index.ts";
import { sandbox } from "../support/tc.ts";

/** A source file whose lines all differ. */
export const sourceOf = (count, name = "order") =>
  Array.from(
    { length: count },
    (_, index) => `export const ${name}${index + 1} = price(${index * 7}, "row ${index + 1}");`,
  );

export const textOf = (lines) => `${lines.join("\n")}\n`;

/** One agent's context, which gets its outputs through the compiled binary. */
export function agent(files = {}) {
  const box = sandbox(files);
  const see = (command, input, args = [], env = {}) => {
    const run = box.tc(["pipe", "--json", "--session", "one", "--cmd", command, ...args], { input, env });
    return JSON.parse(run.stdout);
  };
  return { ...box, see };
}

export const { cwd } = sandbox();
let sessions = 0;

/** The same through the library, for tests that make many calls. */
export function context(shared = {}) {
  const session = `library ${sessions++}`;
  const see = (command, text, options = {}) => compress(text, { command, session, cwd, ...shared, ...options });
  return { session, see };
}

/** Lines that do not fold, so that only the budget hides them. */
export const wordsOf = (count) =>
  Array.from({ length: count }, (_, row) =>
    Array.from({ length: 7 }, (_, column) =>
      Bun.hash(`${row} ${column}`).toString(36).replace(/\d/g, "").slice(0, 5),
    ).join(" "),
  );
