// The adapter for the OpenAI Agents SDK.
import { Agent, type AgentInputItem, type CallModelInputFilter, tool } from "@openai/agents-core";
import type { AdapterOptions } from "../types.ts";
import { ModelRequest, SHOW, type Source } from "./shared.ts";

const VIA = "openai-agents";

/** As much of an agent as the adapter needs, whatever its context and output. */
interface WithTools {
  tools: { name: string }[];
}

const canShow = ({ tools }: WithTools): boolean => tools.some(({ name }) => name === SHOW.name);

/** An agent that takes over a conversation gets its digests too. */
function addShowTool(agent: Agent, seen = new Set<Agent>()): void {
  if (seen.has(agent)) return;
  seen.add(agent);
  const { name, description, input: parameters } = SHOW;
  const show = tool({ name, description, parameters, execute: (args) => SHOW.run(args, VIA) });
  if (!canShow(agent)) agent.tools = [...agent.tools, show];
  for (const next of agent.handoffs) addShowTool(next instanceof Agent ? next : next.agent, seen);
}

/** Tells `request` of one item, whose texts it will replace in place. */
function addItem(item: AgentInputItem, request: ModelRequest): void {
  const addText = <Key extends string>(source: Source, holder: Record<Key, string>, key: Key): void =>
    request.addResult(source, holder[key], (digest) => Object.assign(holder, { [key]: digest }));
  if (item.type === "function_call") request.addCall(item.callId, item.arguments);
  else if (item.type === "shell_call") request.addCall(item.callId, item.action);
  else if (item.type === "reasoning" || ("role" in item && item.role === "assistant")) request.addReply();
  else if (item.type === "shell_call_output") {
    for (const output of item.output)
      for (const key of ["stdout", "stderr"] as const) addText({ id: item.callId, tool: "shell" }, output, key);
  } else if (item.type === "function_call_result") {
    const [{ output }, source] = [item, { id: item.callId, tool: item.name }];
    if (typeof output === "string") addText(source, item as { output: string }, "output");
    else for (const part of [output].flat()) if ("text" in part) addText(source, part, "text");
  }
}

/**
 * Options for `run(agent, input, withTc(agent))`. The model gets digests of the tools' results, and the agent and
 * those it hands off to get a tool that fetches what they hide. The run's history keeps the originals.
 * `callModelInputFilter` is a filter of your own, which runs first.
 */
export function withTc(
  agent: WithTools,
  { callModelInputFilter: own, ...options }: AdapterOptions & { callModelInputFilter?: CallModelInputFilter } = {},
): { callModelInputFilter: CallModelInputFilter } {
  addShowTool(agent as Agent);
  const callModelInputFilter: CallModelInputFilter = async (args) => {
    // The SDK hands a filter copies of the items, and knows them again by their identity.
    const modelData = (await own?.(args)) ?? args.modelData;
    const request = new ModelRequest();
    for (const item of modelData.input) addItem(item, request);
    await request.digest(VIA, canShow(args.agent), options);
    return modelData;
  };
  return { callModelInputFilter };
}
