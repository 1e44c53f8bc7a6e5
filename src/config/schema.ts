// Every setting. One entry here gives it validation, a TC_ variable, `tc config` and a place in the commented default.
import { DEFAULT_BUDGET, STAGES } from "../digest/types.ts";
import { amount, flag, type Kind, oneOf, text, textList, wholeNumber } from "./kinds.ts";

export interface Setting<Value> {
  kind: Kind<Value>;
  default: Value;
  description: string;
  /** A project's file may not set it, even when trusted. */
  personal?: boolean;
}

function setting<Value>(kind: Kind<Value>, value: NoInfer<Value>, description: string): Setting<Value> {
  return { kind, default: value, description };
}

function personal<Value>(shared: Setting<Value>): Setting<Value> {
  return { ...shared, personal: true };
}

export const SETTINGS = {
  budget: setting(wholeNumber(1), DEFAULT_BUDGET, "Tokens of context in a digest. Failures are shown even beyond it."),
  stage: setting(oneOf(STAGES), "edit", "The stage of work, which scales the budget and the detail."),
  lossless: setting(flag, false, "Only clean and factor output. Hide no line."),
  raw: setting(flag, false, "Change no output. TC_RAW=1 does this for one command."),
  include: setting(textList, [], 'If not empty, digest only these commands, such as "cargo test".'),
  exclude: setting(textList, [], 'Never digest these commands, such as "terraform plan".'),
  read_guard: setting(
    wholeNumber(0),
    8000,
    "Tokens from which Claude Code is offered a file's outline first. 0 is off.",
  ),

  memory: setting(flag, true, "Refer to text that the agent was shown lately, instead of sending it again."),

  skip_reruns: personal(
    setting(textList, [], 'Read-only commands that `tc run` may skip: "git log", or "COMMAND => FINGERPRINT SCRIPT".'),
  ),

  model: setting(text, "", "Count tokens exactly for this model, encoding or tokenizer.json. Empty means estimate."),
  anthropic_counting: personal(
    setting(flag, false, "Send output to Anthropic's API to count a Claude model's tokens."),
  ),

  store: setting(flag, true, "Keep originals for `tc show`. Without them, nothing is hidden."),
  retention_days: setting(wholeNumber(1), 7, "Days for which an original is kept."),
  retention_mb: setting(wholeNumber(1), 1024, "Megabytes of originals to keep. The oldest go first."),
  keep_secrets: personal(setting(flag, false, "Store originals with their secrets instead of masking them.")),
  ledger: setting(flag, true, "Record each call's token counts for `tc stats`."),
  price: setting(amount, 0, "Dollars for a million input tokens, for estimates. 0 takes each model's list price."),

  "mcp.run": personal(setting(flag, false, "Offer the MCP run tool, which the agent's shell rules do not cover.")),
  "mcp.allow": personal(
    setting(
      textList,
      ["npm test", "pnpm test", "yarn test", "bun test", "pytest", "cargo test", "cargo check", "go test", "go vet"],
      "What the MCP run tool may run: the exact words that a command starts with.",
    ),
  ),
  "mcp.env": personal(setting(textList, [], "Names of further variables that the MCP run tool passes on.")),
  "mcp.timeout_seconds": personal(setting(wholeNumber(1, 86_400), 600, "When the MCP run tool kills a command.")),
  "mcp.memory_mb": personal(setting(wholeNumber(16), 8192, "Memory for each process of the MCP run tool.")),
  "mcp.tools": personal(setting(textList, [], "Further MCP tools: detect, health, list_outputs, register_plugin.")),
};

/** The keys of a `[formats.NAME]` table. */
export const FORMAT_SETTINGS = { enabled: flag, budget: wholeNumber(1) };

export type SettingValues = { [Key in keyof typeof SETTINGS]: (typeof SETTINGS)[Key]["default"] };

export function variableFor(key: string): string {
  return `TC_${key.toUpperCase().replaceAll(".", "_")}`;
}
