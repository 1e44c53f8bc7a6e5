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
