// SWE-agent copies tool bundles into its container, so the bundle must carry tc itself.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderOf, OWN_FILE_MARK } from "./setup/standard-parts.ts";
import type { Agent, Place } from "./types.ts";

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

const inBundle = (place: Place, ...names: string[]): string => join(folderOf(place, ".swe-agent"), "tc", ...names);
const carriesTc = (place: Place): boolean => existsSync(inBundle(place, "bin", "tokcut"));

export default {
  title: "SWE-agent",
  signs: { programs: ["sweagent"] },
  layout: (place) => ({
    parts: [
      { kind: "file", name: "tool bundle", file: inBundle(place, "config.yaml"), text: CONFIG },
      { kind: "file", name: "digest tool", file: inBundle(place, "bin", "digest"), text: TOOL, executable: true },
    ],
    notes: [`Add "- path: ${inBundle(place)}" to agent.tools.bundles in your SWE-agent configuration.`],
  }),
  // The bundle's program is built for the container.
  selfTests: (place) =>
    carriesTc(place) && process.platform === "linux"
      ? [{ route: "digest tool", argv: [inBundle(place, "bin", "digest"), "./check"] }]
      : [],
  obstacles: (place) =>
    carriesTc(place)
      ? []
      : [`Commands run plainly until you copy a Linux build of tc to ${inBundle(place, "bin", "tokcut")}.`],
} satisfies Agent;
