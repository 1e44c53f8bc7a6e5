import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./paths.ts";

const INPUTS = ["{src,assembly}/**", "build/*.{ts,json}", "{package,package-lock,tsconfig}.json"];

/** A hash of everything that the build reads. */
export function fingerprint(): string {
  const hash = new Bun.SHA256().update(`${Bun.revision} ${process.platform} ${process.arch}`);
  const paths = INPUTS.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: ROOT })]);
  for (const path of paths.sort()) hash.update(`\0${path}\0`).update(readFileSync(join(ROOT, path)));
  return hash.digest("hex");
}
