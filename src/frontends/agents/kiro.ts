import { join } from "node:path";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "Kiro",
  signs: { programs: ["kiro", "kiro-cli"], folders: [".kiro"] },
  layout(place) {
    const folder = folderOf(place, ".kiro");
    return {
      mcp: mcpEntry(place, join(folder, "settings", "mcp.json")),
      rules: { file: join(folder, "steering", "tc.md") },
      skills: join(folder, "skills"),
    };
  },
} satisfies Agent;
