import type { SettingValues } from "./schema.ts";

/** The words between spaces, with quotes, shell operators and folders left out. */
function spaced(command: string): string {
  const words = command.split(/[\s;&|()'"`]+/).filter(Boolean);
  return ` ${words.map((word) => word.slice(word.lastIndexOf("/", word.length - 2) + 1)).join(" ")} `;
}

/** Whether the command holds one of these runs of words, such as "cargo test". */
export function namesCommand(runs: readonly string[], command: string): boolean {
  return runs.some((run) => spaced(command).includes(spaced(run)));
}

/** Whether the `include` and `exclude` settings leave this command's output alone. */
export function isExcluded({ include, exclude }: SettingValues, command: string | undefined): boolean {
  if (!command) return false;
  return namesCommand(exclude, command) || (include.length > 0 && !namesCommand(include, command));
}
