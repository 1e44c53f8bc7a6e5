import { expect } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox, TC } from "./tc.ts";

/** `./check LINES STATUS` prints that many routine lines, then an error if STATUS is not 0, then a summary. */
const CHECK = `#!/bin/sh
awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) printf "checked item %d of the catalogue\\n", i }'
# Some clients read the two streams apart, and would put the error among lines that they have yet to read.
[ "$2" -eq 0 ] || sleep 0.2
[ "$2" -eq 0 ] || echo "error: item $1 has no price (src/catalogue.c:42)" >&2
echo "finished with status $2"
exit "$2"
`;

/** A sandbox with `./check`, in which `tc init` has been run with `init`, unless that is empty. */
export function noisyProject(init, { files = {}, program = TC } = {}) {
  const box = sandbox(files);
  box.write("check", CHECK, { mode: 0o755 });
  if (init.length) expect(box.exec([program, "init", ...init])).toMatchObject({ status: 0, stderr: "" });
  return box;
}

/** Installs tc in the sandbox as a package manager does: as a link on PATH. Returns the link. */
export function putOnPath(box) {
  const link = join(box.home, "bin", "tokcut");
  mkdirSync(join(box.home, "bin"));
  symlinkSync(TC, link);
  box.env.PATH = `${join(box.home, "bin")}:${box.env.PATH}`;
  return link;
}

/** The command that a digest's footer names, without its options. */
export const footerCommand = (text) => text.match(/lines in full: (.*? show \w+)/)[1];

/** Asserts that `text` is a short digest of `./check lines status`, with the run's real end. */
export function expectDigestOfCheck(text, lines, status) {
  expect(text.length).toBeLessThan(4000);
  if (status) expect(text).toContain(`error: item ${lines} has no price (src/catalogue.c:42)`);
  expect(text).toContain(`finished with status ${status}`);
  expect(text.match(/lines in full: /g)).toHaveLength(1);
}

/** A TypeScript module of about 60 tokens for each function. */
export function largeModule(functions) {
  const one = (_, n) => `export function priceOf${n}(cart: Cart): number {
  const subtotal = cart.items.reduce((sum, item) => sum + item.price * item.count, ${n});
  const discount = cart.coupon ? subtotal * cart.coupon.rate : 0;
  return Math.round(subtotal - discount + shippingFor(cart.address, ${n}));
}
`;
  return Array.from({ length: functions }, one).join("\n");
}
