// Which agents and which of their parts a set-up is about.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { configPath } from "../../../config/edit.ts";
import { UserError } from "../../../system/errors.ts";
import { projectOf } from "../../../system/files.ts";
import { programName, stablePath } from "../../../system/shell.ts";
import { AGENTS } from "../index.ts";
import type { Agent, Layout, Part, Place } from "../types.ts";
import { gatewayLink } from "./gateway.ts";
import { LEAN_RULES, MCP_RULES, MCP_SEARCH_RULES, READING_COMMANDS, searchRules, skillText } from "./guidance.ts";

/** The optional parts. One that is not given stays as it was last time. */
export type Extras = Partial<Record<"mcp" | "run" | "lean" | "search" | "skill" | "gateway", boolean>> & {
  /** The gateway's. */
  port?: number;
};

/** One agent at one place. */
export interface Target {
  name: string;
  agent: Agent;
  place: Place;
}

export function placeHere(inProject: boolean): Place {
  const project = inProject ? projectOf() : undefined;
  return { program: stablePath(), typedName: programName(), home: homedir(), project };
}

export async function targetFor(typed: string, place: Place): Promise<Target> {
  const name = typed.toLowerCase().replace(/^mistral-|-(?:code|cli|desktop)$|\.md$/g, "");
  if (!Object.hasOwn(AGENTS, name)) {
    throw new UserError(`There is no agent "${typed}". Choose from: ${Object.keys(AGENTS).join(", ")}, all.`);
  }
  const agent = (await AGENTS[name]()).default;
  return { name, agent, place: agent.isPerProject ? placeHere(true) : place };
}

export function everyTarget(place: Place): Promise<Target[]> {
  return Promise.all(Object.keys(AGENTS).map((name) => targetFor(name, place)));
}

export function isOnThisMachine({ agent: { signs }, place }: Target): boolean {
  const { programs = [], folders = [] } = signs;
  return programs.some((name) => Bun.which(name)) || folders.some((name) => existsSync(join(place.home, name)));
}

/** Whether the MCP server is the only way to the output of its commands. */
export const reliesOnMcp = ({ parts, needsMcp }: Layout): boolean => !parts || needsMcp === true;

/** The `run` tool needs the server, and an agent without hooks has no other route. */
export function wantsMcp(layout: Layout, extras: Extras): boolean {
  return layout.mcp !== undefined && (extras.mcp ?? (extras.run === true || reliesOnMcp(layout)));
}

/** Agents that share a file may need different texts, so each has its own name. */
export function searchRulesFor(layout: Layout, { typedName }: Place): [name: string, text: string] {
  if (reliesOnMcp(layout)) return ["MCP search rules", MCP_SEARCH_RULES];
  const shared = layout.rules?.programName;
  return shared ? ["search commands", searchRules(shared)] : ["search rules", searchRules(typedName)];
}

/** Every part that the target can take, and those that `extras` ask for and refuse. The user may have pasted in others. */
export function partsOf({ agent, place }: Target, extras: Extras): Record<"all" | "wanted" | "refused", Part[]> {
  const layout = agent.layout(place);
  const { rules, skills } = layout;
  const mcp = wantsMcp(layout, extras) || extras.mcp;
  const block = (name: string, text: string): Part | undefined => rules && { kind: "block", name, text, ...rules };
  const skill = skills && join(skills, "tc", "SKILL.md");
  const choices: [Part | undefined, boolean | undefined][] = [
    ...(layout.parts ?? []).map((part): [Part, boolean] => [part, true]),
    [layout.mcp, mcp],
    [layout.gateway?.part(() => gatewayLink(extras)), extras.gateway],
    [reliesOnMcp(layout) ? block("rules", MCP_RULES) : undefined, mcp ?? true],
    [block(...searchRulesFor(layout, place)), extras.search],
    // Unless `tc init` was asked for them, such rules are the user's own.
    ...(extras.search === undefined ? [] : (layout.allow?.(READING_COMMANDS) ?? [])).map(
      (part): [Part, boolean | undefined] => [part, extras.search],
    ),
    ...(layout.retired ?? []).map((part): [Part, boolean] => [part, false]),
    [block("lean rules", LEAN_RULES), extras.lean],
    [skill ? { kind: "file", name: "skill", file: skill, text: skillText(place.typedName) } : undefined, extras.skill],
    // Unless `tc init` was asked about it, this setting is the user's own.
    [layout.mcp && extras.run !== undefined ? runSetting() : undefined, extras.run && mcp],
  ];
  const where = (choice: boolean): Part[] => choices.flatMap(([part, made]) => (part && made === choice ? part : []));
  return { all: choices.flatMap(([part]) => part ?? []), wanted: where(true), refused: where(false) };
}

function runSetting(): Part {
  const isOurs = (found: unknown): boolean => typeof found === "boolean";
  return { kind: "member", name: "mcp.run = true", file: configPath(false), at: ["mcp", "run"], value: true, isOurs };
}
