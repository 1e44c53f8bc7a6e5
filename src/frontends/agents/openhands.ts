import { join } from "node:path";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent, Part } from "./types.ts";

export default {
  title: "OpenHands",
  signs: { programs: ["openhands"], folders: [".openhands"] },
  layout(place) {
    const folder = folderOf(place, ".openhands");
    const skills = join(folderOf(place, ".agents"), "skills");
    const retired: Part[] = [{ kind: "file", name: "skill", file: join(folder, "skills", "tc", "SKILL.md"), text: "" }];
    if (!place.project) return { mcp: mcpEntry(place, join(folder, "mcp.json")), skills, retired };
    return {
      rules: { file: join(place.project, "AGENTS.md") },
      skills,
      retired,
      notes: ["Its MCP servers are set for all projects: also run `tc init openhands` without --project."],
    };
  },
} satisfies Agent;
