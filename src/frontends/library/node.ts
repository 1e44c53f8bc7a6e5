// The library under Node. It is bundled to build/out/library/node.js, and each call runs build/out/tc once.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { UserError } from "../../system/errors.ts";
import type * as library from "./index.ts";
import type { Call, CompressResult, Reply } from "./types.ts";

export { UserError };

const EXECUTABLE = fileURLToPath(new URL("../tc", import.meta.url));

async function call<Result>(request: Call, input: string | Uint8Array = ""): Promise<Result> {
  const running = promisify(execFile)(EXECUTABLE, ["library-call"], { maxBuffer: Infinity });
  // If the executable ends before it has read everything, its own error says more than EPIPE.
  running.child.stdin?.on("error", () => {});
  running.child.stdin?.write(`${JSON.stringify(request)}\n`);
  running.child.stdin?.end(input);
  const reply: Reply<Result> = JSON.parse((await running).stdout);
  if ("result" in reply) return reply.result;
  throw reply.isUserError ? new UserError(reply.error) : new Error(reply.error);
}

export const compress: typeof library.compress = async (input, options = {}) => {
  const result = await call<CompressResult>({ name: "compress", options }, input);
  // Half a surrogate pair does not survive as UTF-8.
  return typeof input === "string" && !result.compressed ? { ...result, content: input } : result;
};

/** JSON has no Infinity, which is how a pair of numbers says "to the end". */
function withTextRange<Options extends Pick<library.ShowOptions, "range">>(options: Options): Options {
  const { range } = options;
  return Array.isArray(range) && range[1] === Infinity ? { ...options, range: `${range[0]}-` } : options;
}

export const show: typeof library.show = (id, options = {}) =>
  call({ name: "show", id, options: withTextRange(options) });

export const outline: typeof library.outline = (path, options = {}) =>
  call({ name: "outline", path, options: withTextRange(options) });
