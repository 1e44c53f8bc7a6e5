// The shell prefix is handed its output file open for writing only, and macOS cannot open a descriptor afresh.
// So the file is looked up by its inode, in TEMP/claude-UID/PROJECT/SESSION/tasks/, on every system alike.
import { fstatSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { orNothing } from "../../../system/errors.ts";

const pathsIn = (folder: string): string[] =>
  orNothing(() => readdirSync(folder).map((name) => join(folder, name))) ?? [];

const isClients = (folder: string): boolean => /^claude(?:-\d+)?$/.test(basename(folder));

function* taskFiles(session: string): Generator<string> {
  const temporary = [process.env.CLAUDE_CODE_TMPDIR, process.env.TMPDIR, "/tmp"].flatMap((folder) => folder || []);
  // In the sandbox, the variables name the client's own folder and not the one around it.
  const roots = temporary.flatMap((folder) => [folder, join(folder, `claude-${process.getuid?.()}`)]);
  const projects = [...new Set(roots)].filter(isClients).flatMap(pathsIn);
  for (const project of projects) yield* pathsIn(join(project, session, "tasks"));
  // After /clear the session has a new id, but the client goes on writing under the first one.
  for (const project of projects) for (const other of pathsIn(project)) yield* pathsIn(join(other, "tasks"));
}

/** The path of the task file that is open as `fd`. */
export function taskFile(fd: number, session: string): string | undefined {
  const own = fstatSync(fd, { bigint: true });
  return taskFiles(session).find((path) => {
    const stats = orNothing(() => statSync(path, { bigint: true }));
    return stats?.dev === own.dev && stats.ino === own.ino;
  });
}
