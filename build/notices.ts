import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import lock from "../package-lock.json";
import { ROOT } from "./paths.ts";

const RUNTIME = `tc contains Bun ${Bun.version} (MIT), which links JavaScriptCore (LGPL 2) and other libraries:
see https://bun.com/docs/project/license. It also contains code from these packages.`;

/** The licences of the packages that are compiled into the executable. */
export function notices(): string {
  const packages: Record<string, { dev?: boolean; license?: string }> = lock.packages;
  const used = Object.entries(packages).filter(([path, { dev }]) => path && !dev && existsSync(join(ROOT, path)));
  const texts = used.map(([path, { license }]) => {
    const file = readdirSync(join(ROOT, path)).find((name) => /^licen[cs]e/i.test(name));
    const text = file ? readFileSync(join(ROOT, path, file), "utf8") : `License: ${license}`;
    return `## ${path.replace(/.*node_modules\//, "")}\n\n${text.trim()}`;
  });
  return `${[RUNTIME, ...texts].join("\n\n")}\n`;
}
