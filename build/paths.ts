import { join } from "node:path";

export const ROOT = join(import.meta.dir, "..");
export const OUT = join(ROOT, "build", "out");
export const EXECUTABLE = join(OUT, process.platform === "win32" ? "tc.exe" : "tc");
