// The library under Node. It is bundled to build/out/library/node.js, and each call runs build/out/tc once.
import { UserError } from "../../system/errors.ts";
import { call } from "./executable.ts";
import type * as library from "./index.ts";
import type { CompressResult } from "./types.ts";

export { UserError };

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

export const search: typeof library.search = (query, options = {}) => call({ name: "search", query, options });

export const refs: typeof library.refs = (query, options = {}) => call({ name: "refs", query, options });

export const symbol: typeof library.symbol = (names, options = {}) => call({ name: "symbol", names, options });

export const read: typeof library.read = (files, options = {}) => call({ name: "read", files, options });
