import { dirname, join } from "node:path";
import type { BunPlugin } from "bun";
import { ROOT } from "./paths.ts";

const PATCHES: [from: string | RegExp, to: string][] = [
  ["'../platform'", "'../platform/browser.mjs'"],
  [/^ {4}std(?:in|out|err): process\.std\w+,$/gm, ""],
];

export function patchClipanion(source: string): string {
  return PATCHES.reduce((text, [from, to]) => {
    const patched = text.replace(from, to);
    if (patched === text) throw new Error(`clipanion has changed: the patch of ${from} no longer applies`);
    return patched;
  }, source);
}

/**
 * On import, clipanion opens the three standard streams and node:tty. That doubles tc's start-up and
 * makes a shared pipe non-blocking, so take its browser platform and drop the default streams.
 */
export const quietClipanion: BunPlugin = {
  name: "quiet-clipanion",
  setup(build) {
    const advanced = dirname(Bun.resolveSync("clipanion", ROOT));
    build.onResolve({ filter: /^clipanion$/ }, () => ({ path: join(advanced, "index.mjs") }));
    build.onLoad({ filter: /clipanion.lib.advanced.Cli\.mjs$/ }, async ({ path }) => ({
      loader: "js",
      contents: patchClipanion(await Bun.file(path).text()),
    }));
  },
};
