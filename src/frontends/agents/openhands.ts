import { join } from "node:path";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "OpenHands",
  signs: { programs: ["openhands"], folders: [".openhands"] },
  layout(place) {
    const folder = folderOf(place, ".openhands");
    const skills = join(folder, "skills");
    if (!place.project) return { mcp: mcpEntry(place, join(folder, "mcp.json")), skills };
    return {
      rules: { file: join(place.project, "AGENTS.md") },
      skills,
      notes: ["Its MCP servers are set for all projects: also run `tc init openhands` without --project."],
    };
  },
} satisfies Agent;
