/**
 * Claude Code. A PostToolUse hook replaces successful results (commands.ts, read.ts, results.ts). No hook can replace a failure,
 * so a shell prefix covers those (shim.ts, shell.ts). PreToolUse notes who runs each command.
 * The hook's entry is hook.ts, which loads none of this file.
 */
import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { projectOf } from "../../../system/files.ts";
import { outsideCellar, shellWord } from "../../../system/shell.ts";
import { IS_WINDOWS } from "../../../system/windows.ts";
import { folderOf, hookGroup, mcpEntry } from "../setup/standard-parts.ts";
import type { Agent, Entry, Part, Place } from "../types.ts";
import { hasOpenSession, type Layer, layersOf, userFolder } from "./settings.ts";
import { EARLIER_PREFIX, PREFIX, SHIM_NAME, shimFile, shimText } from "./shim.ts";

export const MATCHERS: Record<string, string | undefined> = {
  PreToolUse: "Bash",
  PostToolUse: "^(Bash|Read|Grep|Glob|WebFetch|mcp__.*)$",
  PostToolUseFailure: "Bash",
  SessionStart: undefined,
  PreCompact: undefined,
};
const HOOK_ARGS = ["hook", "claude"];

/** A project's set-up names this machine's paths, so it goes in the file that is not committed. */
function settingsFile(place: Place): string {
  return place.project
    ? join(place.project, ".claude", "settings.local.json")
    : join(userFolder(place.home), "settings.json");
}

const isShim = (prefix: unknown): boolean => typeof prefix === "string" && prefix.endsWith(`/${SHIM_NAME}`);
const layersAt = ({ home, project }: Place): Layer[] => layersOf(home, project ?? projectOf());

/** The user's own prefix among these variables, whether or not the shim has taken its place. */
function usersPrefix(env: Record<string, string | undefined> | undefined): string | undefined {
  return isShim(env?.[PREFIX]) ? env?.[EARLIER_PREFIX] : env?.[PREFIX];
}

function prefixParts(place: Place): Part[] {
  const file = settingsFile(place);
  const layers = layersAt(place);
  const below = place.project ? layers.filter((layer) => layer.file.endsWith("/settings.json")) : [];
  const inherited = [process.env, ...below.map(({ settings }) => settings.env)].map(usersPrefix).findLast(Boolean);
  const env = layers.find((layer) => layer.file === file)?.settings.env;
  const own = usersPrefix(env);
  // Inside a session the variables are the settings' own, so an equal value there proves nothing.
  const isInherited = isShim(env?.[PREFIX]) && own === inherited && !isShim(process.env[PREFIX]);
  const member = (name: string, key: string, value: string): Entry => ({
    kind: "member",
    name,
    file,
    at: ["env", key],
    value,
  });
  const earlier = own ?? inherited;
  const isInUse = process.env[PREFIX] === shimFile(place.home) || hasOpenSession(place.home);
  return [
    {
      kind: "file",
      name: "shell shim",
      file: shimFile(place.home),
      text: shimText(place.program),
      executable: true,
      isInUse,
    },
    {
      ...member("shell prefix", PREFIX, shimFile(place.home)),
      isOurs: isShim,
      displaces: isInherited ? undefined : own,
    },
    ...(earlier ? [{ ...member("your earlier prefix", EARLIER_PREFIX, earlier), isOurs: () => true }] : []),
  ];
}

/** The client's PATH may not be the user's, so the rules cover each name by which a footer could call tc. */
function allowRules({ program, typedName }: Place, file: string, command: string): Entry[] {
  const paths = [program, outsideCellar(realpathSync(program))].map((path) => shellWord(path.replaceAll(sep, "/")));
  const plain = [typedName].filter((name) => !name.includes("/"));
  const current = new Set([...plain, ...paths].map((name) => `Bash(${name} ${command} *)`));
  const anyName = new RegExp(`^Bash\\((?:'?(?:\\w:)?[/\\\\].*[/\\\\])?(?:tc|tokcut)(?:\\.exe)?'? ${command} \\*\\)$`);
  return [...current].map((value) => ({
    kind: "item",
    name: `permission ${value}`,
    file,
    at: ["permissions", "allow"],
    value,
    isOurs: (found) => anyName.test(String(found)) && !current.has(String(found)),
  }));
}

export default {
  title: "Claude Code",
  signs: { programs: ["claude"], folders: [".claude"] },

  layout(place) {
    const { program, home, project } = place;
    const file = settingsFile(place);
    const folder = folderOf(place, ".claude", "CLAUDE_CONFIG_DIR");
    const hooks = [{ type: "command", command: program, args: HOOK_ARGS }];
    const groups = Object.entries(MATCHERS).map(([event, matcher]) =>
      hookGroup(file, event, "claude", { matcher, hooks }),
    );
    const servers = project ? join(project, ".mcp.json") : join(process.env.CLAUDE_CONFIG_DIR || home, ".claude.json");
    return {
      parts: [...(IS_WINDOWS ? [] : prefixParts(place)), ...groups, ...allowRules(place, file, "show")],
      mcp: mcpEntry(place, servers),
      allow: (commands) => commands.flatMap((command) => allowRules(place, file, command)),
      notes: IS_WINDOWS ? ["On Windows, a command that fails is not digested: no hook can replace its output."] : [],
      rules: { file: join(folder, "rules", "tc.md") },
      skills: join(folder, "skills"),
    };
  },

  selfTests(place, { text, folder }) {
    const event = {
      hook_event_name: "PostToolUse",
      session_id: "doctor",
      cwd: folder,
      tool_name: "Bash",
      tool_input: { command: "./check" },
      tool_response: { stdout: text, stderr: "", interrupted: false },
    };
    const script = "true && eval ./check && pwd -P >| /dev/null";
    const prefix = {
      route: "shell prefix",
      argv: [shimFile(place.home), script],
      env: { SHELL: "/bin/sh", [EARLIER_PREFIX]: "" },
    };
    return [{ route: "hook", argv: [place.program, ...HOOK_ARGS], event }, ...(IS_WINDOWS ? [] : [prefix])];
  },

  obstacles(place) {
    const layers = layersAt(place);
    const stronger = layers.slice(layers.findIndex(({ file }) => file === settingsFile(place)) + 1);
    const last = stronger.findLast(({ settings }) => settings.env?.[PREFIX] !== undefined);
    const stopper = layers.find(({ settings }) => settings.disableAllHooks || settings.allowManagedHooksOnly);
    const replaced = last && last.file !== settingsFile(place) && !isShim(last.settings.env?.[PREFIX]);
    return [
      ...(stopper ? [`${stopper.file} turns tc's hooks off. Remove disableAllHooks or allowManagedHooksOnly.`] : []),
      ...(replaced ? [`${last.file} sets another shell prefix. Run \`tc init claude --project\` to use both.`] : []),
    ];
  },
} satisfies Agent;
