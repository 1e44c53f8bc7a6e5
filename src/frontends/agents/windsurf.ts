import { join } from "node:path";
import { mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "Windsurf",
  signs: { programs: ["windsurf"], folders: [".codeium/windsurf"] },
  layout(place) {
    if (place.project) {
      const folder = join(place.project, ".windsurf");
      return {
        rules: { file: join(folder, "rules", "tc.md"), header: "---\ntrigger: always_on\n---\n" },
        skills: join(folder, "skills"),
        notes: ["Its MCP servers are set for all projects: also run `tc init windsurf` without --project."],
      };
    }
    const folder = join(place.home, ".codeium", "windsurf");
    return {
      mcp: mcpEntry(place, join(folder, "mcp_config.json")),
      rules: { file: join(folder, "memories", "global_rules.md") },
      skills: join(folder, "skills"),
    };
  },
} satisfies Agent;
