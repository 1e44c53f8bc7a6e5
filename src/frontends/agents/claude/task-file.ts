import { existsSync, fstatSync, statSync } from "node:fs";
import { resolve } from "node:path";

/** Looks among the session's task files for the one that is open as `fd`. */
export function findTaskFile(fd: number, session: string): string | undefined {
  const { dev, ino } = fstatSync(fd);
  const tasks = new Bun.Glob(`claude*/*/${session}/tasks/*.output`);
  for (const cwd of [process.env.CLAUDE_CODE_TMPDIR, "/tmp", process.env.TMPDIR]) {
    if (!cwd || !existsSync(cwd)) continue;
    for (const name of tasks.scanSync({ cwd })) {
      const stats = statSync(resolve(cwd, name));
      if (stats.dev === dev && stats.ino === ino) return resolve(cwd, name);
    }
  }
}

/** A path by which to read the file that `fd` only writes to. Only Linux can open a descriptor afresh. */
export function taskFile(fd: number, session: string): string | undefined {
  return process.platform === "linux" ? `/proc/self/fd/${fd}` : findTaskFile(fd, session);
}
