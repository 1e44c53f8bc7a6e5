import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TC } from "./tc.ts";

/** Starts `tc serve` in a sandbox on a free port. Use it with `await using`, or call `stop`. */
export async function startServer(box, args = [], env = {}) {
  const logPath = join(box.root, `serve-${crypto.randomUUID()}.log`);
  const child = Bun.spawn([TC, "serve", "--port", "0", ...args], {
    cwd: box.cwd,
    env: { ...box.env, ...env },
    stderr: Bun.file(logPath),
  });
  const banner = Buffer.from((await child.stdout.getReader().read()).value ?? []).toString();
  const log = () => readFileSync(logPath, "utf8");
  const url = banner.match(/http:\/\/[\d.:]+/)?.[0];
  if (!url) throw new Error(`tc serve did not start: ${log()}`);
  const token = box.tc(["serve", "token"], { env }).stdout.trim();
  const stop = () => {
    child.kill();
    return child.exited;
  };
  return {
    url,
    token,
    banner,
    log,
    stop,
    /** The printed link of each linked feature, by name. */
    links: Object.fromEntries([...banner.matchAll(/^(\w+): (http\S+)$/gm)].map((match) => match.slice(1))),
    /** A request with the bearer token. */
    fetch: (path, init = {}) =>
      fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } }),
    [Symbol.asyncDispose]: stop,
  };
}
