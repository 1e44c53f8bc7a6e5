import { join } from "node:path";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "Cursor",
  signs: { programs: ["cursor", "cursor-agent"], folders: [".cursor"] },
  layout(place) {
    const folder = folderOf(place, ".cursor");
    // The user's own rules are kept in Cursor's settings, not in a file.
    const rules = { file: join(folder, "rules", "tc.mdc"), header: "---\nalwaysApply: true\n---\n" };
    return {
      mcp: mcpEntry(place, join(folder, "mcp.json")),
      rules: place.project ? rules : undefined,
      skills: join(folder, "skills"),
    };
  },
} satisfies Agent;
