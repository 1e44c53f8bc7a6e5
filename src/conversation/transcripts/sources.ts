// Where transcripts are, and what their clients keep beside them.
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, relative } from "node:path";
import { UserError } from "../../system/errors.ts";

const PREVIEW = /^<persisted-output>\n.*? saved to: (.+)\n/;
const LARGEST_SAVED = 64 << 20;

/** The folders in which Claude Code and Codex keep their transcripts. They may not exist. */
export function usualFolders(): string[] {
  const claude = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  const codex = process.env.CODEX_HOME || join(homedir(), ".codex");
  return [join(claude, "projects"), join(codex, "sessions"), join(codex, "archived_sessions")];
}

export const isOutside = (project: string, folder: string): boolean =>
  /^(?:\.\.(?:[/\\]|$)|\w:)/.test(relative(project, folder));

function filesAt(path: string): string[] {
  if (!existsSync(path)) throw new UserError(`Cannot read ${path}: no such file or folder.`);
  if (!statSync(path).isDirectory()) return [path];
  return [...new Bun.Glob("**/*.[jJ][sS][oO][nN][lL]").scanSync({ cwd: path, absolute: true, dot: true })].sort();
}

/** The given files and the transcripts in the given folders, each once. */
export function transcriptsAt(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap(filesAt).map((file) => (statSync(file).isFile() ? realpathSync(file) : file)))];
}

/**
 * The whole of an output of which Claude Code sent only this preview, if it is still on disk. A tool could print
 * such a preview, so only the session's own folder is looked in.
 */
export async function savedOutput(transcript: string, preview: string): Promise<string | undefined> {
  const named = PREVIEW.exec(preview)?.[1];
  if (!named) return undefined;
  const session = transcript.replace(/(?:[/\\]subagents[/\\].*|\.jsonl)$/i, "");
  const file = Bun.file(join(session, "tool-results", basename(named)));
  return file.size <= LARGEST_SAVED ? file.text().catch(() => undefined) : undefined;
}

export const isPreview = (text: string): boolean => PREVIEW.test(text);
