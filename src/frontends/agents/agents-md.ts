// Any agent that reads a project's AGENTS.md and has a shell. The file is shared, so it holds no path of this machine.
import { join } from "node:path";
import type { Agent, Place } from "./types.ts";

/** `tc` may be iproute2's on a colleague's machine. */
const nameAt = ({ typedName }: Place): string => (typedName === "tc" && !Bun.which("tokcut") ? "tc" : "tokcut");

const section = (tc: string): string =>
  `- Run tests, builds and linters as \`${tc} run -- COMMAND\`, if it is installed: every failure and the summary stay.
- A mark such as \`[12-340: …]\` stands for hidden lines. Fetch them with the \`${tc} show\` in the last line, and do not run the command again.
`;

export default {
  title: "AGENTS.md",
  signs: {},
  isPerProject: true,
  layout(place) {
    const file = join(place.project ?? ".", "AGENTS.md");
    return {
      parts: [{ kind: "block", name: "commands", file, text: section(nameAt(place)) }],
      rules: { file, programName: nameAt(place) },
      skills: join(place.project ?? ".", ".agents", "skills"),
      notes: [
        `An agent's rules see \`${nameAt(place)} run\`, not the command in it. Allowing that allows any command.`,
      ],
    };
  },
  obstacles: (place) =>
    Bun.which(nameAt(place)) ? [] : ["Put tc on PATH as `tokcut`, the name that the section uses."],
} satisfies Agent;
