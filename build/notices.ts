import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import lock from "../package-lock.json";
import { GRAMMAR_PACKAGES } from "./grammars.ts";
import { ROOT } from "./paths.ts";

const LICENCES = join(ROOT, "build", "licences");

const RUNTIME = `tc contains Bun ${Bun.version} (MIT), which links JavaScriptCore (LGPL 2) and other libraries:
see https://bun.com/docs/project/license. It also contains code from these packages.`;

/** The licences of the packages that are compiled into the executable. */
export function notices(): string {
  const packages: Record<string, { dev?: boolean; license?: string }> = lock.packages;
  const isGrammars = (path: string): boolean => path.replace("node_modules/", "") in GRAMMAR_PACKAGES;
  const used = Object.entries(packages).filter(
    ([path, { dev }]) => path && (!dev || isGrammars(path)) && existsSync(join(ROOT, path)),
  );
  const texts = used.map(([path, { license }]) => {
    const file = readdirSync(join(ROOT, path)).find((name) => /^licen[cs]e/i.test(name));
    const text = file ? readFileSync(join(ROOT, path, file), "utf8") : `License: ${license}`;
    return `## ${path.replace(/.*node_modules\//, "")}\n\n${text.trim()}`;
  });
  // A package of compiled grammars has only its own licence, so their makers' are kept in build/licences.
  const grammars = readdirSync(LICENCES).map(
    (file) => `## ${basename(file, ".txt")}\n\n${readFileSync(join(LICENCES, file), "utf8").trim()}`,
  );
  return `${[RUNTIME, ...texts, ...grammars].join("\n\n")}\n`;
}
