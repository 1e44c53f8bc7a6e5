// Continue's editor extensions load servers from mcpServers/ and from config.yaml, and its CLI only from config.yaml.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderOf, isTc, OWN_FILE_MARK } from "./setup/standard-parts.ts";
import type { Agent, Entry, OwnFile, Place } from "./types.ts";

const folderAt = (place: Place): string => folderOf(place, ".continue", "CONTINUE_GLOBAL_DIR");

/** tc does not create it: a new one, without models, would take the place of the user's hosted configuration. */
function mainConfig(place: Place): string | undefined {
  const file = join(folderAt(place), "config.yaml");
  return !place.project && existsSync(file) ? file : undefined;
}

function serverFile(place: Place): OwnFile {
  const text = `# ${OWN_FILE_MARK}
name: tc
version: 0.0.1
schema: v1
mcpServers:
  - name: tc
    command: ${JSON.stringify(place.program)}
    args: ["mcp"]
`;
  return { kind: "file", name: "MCP server", file: join(folderAt(place), "mcpServers", "tc.yaml"), text };
}

function serverEntry(place: Place, file: string): Entry {
  const value = { name: "tc", command: place.program, args: ["mcp"] };
  const isOurs = (found: unknown): boolean => isTc((found as { command?: unknown } | null)?.command, place);
  return { kind: "item", name: "MCP server", file, at: ["mcpServers"], value, isOurs };
}

export default {
  title: "Continue",
  signs: { programs: ["cn"], folders: [".continue"] },
  layout(place) {
    const [folder, config] = [folderAt(place), mainConfig(place)];
    return {
      mcp: config ? serverEntry(place, config) : serverFile(place),
      retired: config ? [serverFile(place)] : [],
      rules: { file: join(folder, "rules", "tc.md"), header: "---\nname: tc\nalwaysApply: true\n---\n" },
      skills: join(folder, "skills"),
    };
  },
  obstacles: (place) =>
    Bun.which("cn") && !mainConfig({ ...place, project: undefined })
      ? ["Its CLI loads servers only from ~/.continue/config.yaml. Create that, and run `tc init continue` again."]
      : [],
} satisfies Agent;
