// Devin Desktop, which was Windsurf, and Devin's CLI. They share their settings.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { appSettings } from "../../system/app-folders.ts";
import { mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "Devin Desktop",
  signs: { programs: ["devin"], folders: [".config/devin", "AppData/Roaming/devin"] },
  layout(place) {
    const { project, home } = place;
    const folder = project ? join(project, ".devin") : join(appSettings(home, ".config"), "devin");
    const settings = project ? "config.local.json" : "config.json";
    // The documented place for servers is the main file, but some versions keep them in one of their own.
    const apart = join(folder, `mcp_${settings}`);
    const rule = { file: join(folder, "rules", "tc.md"), header: "---\ntrigger: always_on\n---\n" };
    return {
      mcp: mcpEntry(place, existsSync(apart) ? apart : join(folder, settings)),
      rules: project ? rule : { file: join(folder, "AGENTS.md") },
      skills: join(folder, "skills"),
    };
  },
} satisfies Agent;
