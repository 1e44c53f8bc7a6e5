// For hosts that load a JavaScript plugin in place of running a hook. The plugin hands each result to `tc hook`.
import type { OwnFile, Place } from "../types.ts";
import { OWN_FILE_MARK } from "./standard-parts.ts";

/** For a plugin that sees each request before it is sent, and so can check what the model still has. */
export const CONTEXT_TRACKER = `
// Names one agent's context. It gets a new name, and so an empty memory, once a result has left it or changed.
class Context {
  id = crypto.randomUUID();
  results = new Map();

  renew() {
    this.id = crypto.randomUUID();
    this.results.clear();
  }

  check(resultsToSend) {
    if ([...this.results].some(([call, text]) => resultsToSend.get(call) !== text)) this.renew();
  }
}
`;

/** In `body`, `ask(event)` resolves to the hook's answer, or to nothing on any trouble. */
export function pluginFile({ program }: Place, agent: string, file: string, body: string): OwnFile {
  const text = `// ${OWN_FILE_MARK}
import { execFile } from "node:child_process";

function ask(event) {
  const { BUN_OPTIONS, BUN_BE_BUN, ...env } = process.env;
  return new Promise((resolve, reject) => {
    const done = (error, answer) => (error ? reject(error) : resolve(answer));
    const options = { env, timeout: 60000, maxBuffer: 1 << 28, windowsHide: true };
    const { stdin } = execFile(${JSON.stringify(program)}, ["hook", "${agent}"], options, done);
    stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}
${body}`;
  return { kind: "file", name: "plugin", file, text };
}
