// How the scripted model runs a command in each client besides Claude Code, and what it sees of an exit status of 3.
import { cline, codex, copilot, gemini, hermes, kilo, opencode, pi, vibe } from "./clients.ts";

export const DRIVERS = { gemini, opencode, kilo, pi, hermes, vibe, codex, copilot, cline };

const tool = (name) => (command) => ({ name, input: { command } });
const described =
  (name) =>
  (command, description = "run") => ({ name, input: { command, description } });

export const CASES = {
  gemini: { call: described("run_shell_command"), status: "Exit Code: 3" },
  opencode: { call: described("bash") },
  kilo: { call: described("bash") },
  pi: { call: tool("bash"), status: "Command exited with code 3" },
  hermes: { call: tool("terminal"), status: '"exit_code": 3', cutsFirst: true, isUserOnly: true },
  vibe: { call: tool("bash"), status: "returncode: 3", cutsFirst: true },
  codex: { call: (cmd) => ({ name: "exec_command", input: { cmd } }), status: "exited with code 3", cutsFirst: true },
  copilot: { call: described("bash"), status: "completed with exit code 3>" },
  cline: {
    call: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    status: "exited with code 3",
    cutsFirst: true,
    ending: [{ name: "submit_and_exit", input: { summary: "All the checks have been run.", verified: true } }],
  },
};

/** These clients load a project's hooks only once the user trusts it. */
export const TRUST = {
  codex: (folder) => ({ args: ["-c", `projects={"${folder}"={trust_level="trusted"}}`] }),
  copilot: () => ({ env: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true" } }),
  pi: () => ({ args: ["--approve"] }),
  vibe: () => ({ args: ["--auto-approve", "--trust"] }),
};
