import { dirname, join } from "node:path";
import type { BunPlugin } from "bun";
import { ROOT } from "./paths.ts";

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
      contents: (await Bun.file(path).text())
        .replace("'../platform'", "'../platform/browser.mjs'")
        .replace(/^ {4}std(?:in|out|err): process\.std\w+,$/gm, ""),
    }));
  },
};
