import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UserError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";

function holds(folder: string, path: string): boolean {
  return path === folder || path.startsWith(join(folder, sep));
}

/** The path with every symbolic link resolved, as far as it exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), relative(dirname(path), path));
}

/** The folders that tools may read and run in. */
export class Workspace {
  private constructor(
    readonly roots: readonly string[],
    /** Where relative paths start, and whose settings and stored outputs apply. */
    readonly cwd: string,
  ) {}

  /** The given roots, or else the current folder. The first root is the start, unless one holds the current folder. */
  static of(given: readonly string[]): Workspace {
    const here = realpathSync(".");
    const roots = given.map((root) => realPath(resolve(root)));
    const folders = roots.filter(isFolder);
    if (roots.length) return new Workspace(roots, folders.find((root) => holds(root, here)) ?? folders[0] ?? here);
    // Desktop clients start their servers in / or the home folder, which nobody meant to open up.
    return new Workspace(holds(here, realPath(homedir())) ? [] : [here], here);
  }

  /** The real path as seen from `cwd`, if it is inside a root. */
  locate(path = "."): string {
    if (!this.roots.length) {
      throw new UserError(`the client names no roots and ${this.cwd} is no project: start tc with --root FOLDER`);
    }
    const real = realPath(resolve(this.cwd, path));
    if (!this.roots.some((root) => holds(root, real))) {
      throw new UserError(`${path} is outside the allowed folders: ${this.roots.join(", ")}`);
    }
    return holds(this.cwd, real) ? relative(this.cwd, real) || "." : real;
  }
}
