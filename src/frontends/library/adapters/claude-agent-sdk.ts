// The adapter for the Claude Agent SDK.
import {
  createSdkMcpServer,
  type HookCallback,
  type HookEvent,
  type HookJSONOutput,
  type Options,
  tool,
} from "@anthropic-ai/claude-agent-sdk";
import { call, callSync } from "../executable.ts";
import type { ClaudeSetup } from "../types.ts";
import { retrievalBy, SHOW, warn } from "./shared.ts";

const SHOW_TOOL = "mcp__tc__show";

function setUp(env: NodeJS.ProcessEnv): ClaudeSetup | undefined {
  try {
    return callSync({ name: "claudeSetup" }, env);
  } catch (error) {
    return warn(error);
  }
}

/**
 * Wraps the options of one `query`. The model gets digests of results, also of failing commands, and a tool that
 * fetches what they hide. No hook rewrites a call or approves one, so permissions stay as they are.
 */
export function withTc(options: Options = {}): Options {
  const ownEnv = options.env ?? process.env;
  const setup = setUp(ownEnv);
  if (!setup) return options;
  const env = { ...ownEnv, ...setup.env, TOKCUT_RETRIEVAL: retrievalBy(SHOW_TOOL) };

  const answer: HookCallback = async (event) =>
    (await call<HookJSONOutput | null>({ name: "claudeHook", event }, "", env).catch(warn)) ?? {};
  const hooks = { ...options.hooks };
  for (const { event, matcher } of setup.matchers)
    hooks[event as HookEvent] = [...(hooks[event as HookEvent] ?? []), { matcher, hooks: [answer] }];

  const show = tool("show", SHOW.description, SHOW.input.shape, async (args) => ({
    content: [{ type: "text", text: await SHOW.run(args, "claude", env) }],
  }));
  const withShow = Object.entries(options.agents ?? {}).map(([name, agent]) => [
    name,
    agent.tools ? { ...agent, tools: [...agent.tools, SHOW_TOOL] } : agent,
  ]);
  return {
    ...options,
    env,
    hooks,
    agents: options.agents && Object.fromEntries(withShow),
    mcpServers: { tc: createSdkMcpServer({ name: "tc", tools: [show], alwaysLoad: true }), ...options.mcpServers },
    allowedTools: [...(options.allowedTools ?? []), SHOW_TOOL],
  };
}
