// SWE-agent copies tool bundles into its container, so the bundle must carry tc itself.
import { join } from "node:path";
import { shellWord } from "../index.ts";
import { folderOf, OWN_FILE_MARK } from "./common.ts";
import type { Agent } from "./types.ts";

const CONFIG = `# ${OWN_FILE_MARK}
tools:
  digest:
    signature: "digest <command>"
    docstring: "Runs a test, build or lint command, and prints every failure and its summary without the noise. The last line says how to see hidden lines."
    arguments:
      - name: command
        type: string
        description: "The shell command to run."
        required: true
`;

const TOOL = `#!/usr/bin/env bash
# ${OWN_FILE_MARK}
tc="$(dirname "$0")/tokcut"
if "$tc" --version >/dev/null 2>&1; then exec "$tc" run -- bash -c "$1"; fi
exec bash -c "$1"
`;

export default {
  title: "SWE-agent",
  signs: { programs: ["sweagent"] },
  layout(place) {
    const bundle = join(folderOf(place, ".swe-agent"), "tc");
    return {
      parts: [
        { kind: "file", name: "tool bundle", file: join(bundle, "config.yaml"), text: CONFIG },
        { kind: "file", name: "digest tool", file: join(bundle, "bin", "digest"), text: TOOL, executable: true },
      ],
      notes: [
        `Copy a Linux build of tc to ${shellWord(join(bundle, "bin", "tokcut"))}. Until then, commands run plainly.`,
        `Add "- path: ${bundle}" to agent.tools.bundles in your SWE-agent configuration.`,
      ],
    };
  },
} satisfies Agent;
