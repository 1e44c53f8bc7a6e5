import type { CommandClass } from "clipanion";

/** A file in commands/ exports the classes for one first word, such as `config get` and `config set`. */
export type CommandModule = { default: CommandClass[] };

export const COMMANDS: Readonly<Record<string, () => Promise<CommandModule>>> = {
  // Digests and originals
  pipe: () => import("./commands/pipe.ts"),
  run: () => import("./commands/run.ts"),
  ci: () => import("./commands/ci.ts"),
  show: () => import("./commands/show.ts"),
  list: () => import("./commands/list.ts"),
  recall: () => import("./commands/recall.ts"),
  gc: () => import("./commands/gc.ts"),
  // Reading code
  search: () => import("./commands/search.ts"),
  refs: () => import("./commands/refs.ts"),
  outline: () => import("./commands/outline.ts"),
  read: () => import("./commands/read.ts"),
  symbol: () => import("./commands/symbol.ts"),
  map: () => import("./commands/map.ts"),
  // Agents
  init: () => import("./commands/init.ts"),
  doctor: () => import("./commands/doctor.ts"),
  hook: () => import("./commands/hook.ts"),
  // Servers
  mcp: () => import("./commands/mcp.ts"),
  serve: () => import("./commands/serve.ts"),
  // The ledger and conversations
  stats: () => import("./commands/stats.ts"),
  metrics: () => import("./commands/metrics.ts"),
  discover: () => import("./commands/discover.ts"),
  compact: () => import("./commands/compact.ts"),
  lean: () => import("./commands/lean.ts"),
  // Settings
  config: () => import("./commands/config.ts"),
  filters: () => import("./commands/filters.ts"),
  plugins: () => import("./commands/plugins.ts"),
  trust: () => import("./commands/trust.ts"),
  bench: () => import("./commands/bench.ts"),
  completions: () => import("./commands/completions.ts"),
  "library-call": () => import("./commands/library-call.ts"),
};

export async function allCommands(): Promise<CommandClass[]> {
  const modules = await Promise.all(Object.values(COMMANDS).map((load) => load()));
  return modules.flatMap((module) => module.default);
}
