// `tc init`: chooses the agents, plans each one's changes, makes them, and says what happened.
import { sep } from "node:path";
import { messageOf, UserError } from "../../../system/errors.ts";
import { programName } from "../../../system/shell.ts";
import type { Part, Place } from "../types.ts";
import { howToStart } from "./gateway.ts";
import { LEAN_RULES, MCP_RULES, WHAT_THEY_READ } from "./guidance.ts";
import { addPart } from "./parts.ts";
import { type Change, carryOut, planInstall, planUninstall } from "./plan.ts";
import { receiptOf } from "./receipts.ts";
import {
  type Extras,
  everyTarget,
  isOnThisMachine,
  partsOf,
  placeHere,
  reliesOnMcp,
  searchRulesFor,
  type Target,
  targetFor,
  wantsMcp,
} from "./selection.ts";

export interface InitOptions {
  extras: Extras;
  project?: boolean;
  uninstall?: boolean;
  dryRun?: boolean;
  /** Show what to paste, and touch nothing. */
  print?: boolean;
  /** Asks the user a yes-or-no question, if there is one to ask. */
  confirm?(question: string): boolean;
}

export interface InitOutcome {
  text: string;
  failed?: boolean;
}

const RUN_QUESTION =
  "Turn on the MCP `run` tool? It starts programs from an allowlist, and the agent's shell rules do not cover it.";

const SEARCH_QUESTION = `${WHAT_THEY_READ}\nTell the agent to find code with them, and let it run them without asking?`;

export const shortPath = (path: string, { home }: Place): string =>
  path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;

const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");
const namesOf = (parts: Part[]): string => parts.map(({ name }) => name).join(", ");

/** The parts as they would stand in a new file, which shows none of the user's own settings. */
const snippetOf = (parts: Part[]): string => parts.reduce(addPart, "");

export function isSetUp(target: Target): boolean {
  return receiptOf(target) !== undefined || planUninstall(target).changes.length > 0;
}

function describe({ file, from, to, added, removed }: Change, place: Place): string {
  const verb = from === undefined ? "create" : to === undefined ? "delete" : "change";
  const details = [added.length && `add ${namesOf(added)}`, removed.length && `remove ${namesOf(removed)}`];
  return `  ${verb} ${shortPath(file, place)}: ${details.filter(Boolean).join("; ") || "restore"}\n`;
}

function notesFor({ agent, place }: Target, extras: Extras): string[] {
  const layout = agent.layout(place);
  const here = place.project ? "for one project" : "for all projects";
  const notes = [...(agent.obstacles?.(place) ?? []), ...(layout.notes ?? [])];
  const chosen = [
    reliesOnMcp(layout) && MCP_RULES,
    extras.search && searchRulesFor(layout, place)[1],
    extras.lean && LEAN_RULES,
  ];
  const rules = chosen.filter(Boolean).join("");
  if (extras.search && layout.allow) notes.push(WHAT_THEY_READ);
  if (extras.search && !layout.allow)
    notes.push("tc adds no permission for it: its own rules say whether it asks before a search.");
  if (rules && !layout.rules)
    notes.push(`It has no rules file ${here}. Paste this into its rules:\n${indented(rules)}`);
  if (extras.gateway && !layout.gateway) notes.push(`tc cannot point it at the gateway ${here}, so that was left out.`);
  if (extras.gateway && layout.gateway) {
    notes.push(`It now reaches its model only while the gateway runs. Start ${howToStart(layout.gateway, extras)}.`);
  }
  if (extras.skill && !layout.skills) notes.push(`It has no folder of skills ${here}, so the skill was left out.`);
  if ((extras.mcp || extras.run) && !layout.mcp) notes.push(`It has no MCP settings ${here}, so those were left out.`);
  if (layout.mcp && reliesOnMcp(layout) && !extras.run)
    notes.push("The MCP `run` tool is the only way to digest its commands: --mcp-run.");
  return notes;
}

const listed = (notes: string[]): string => notes.map((note) => `  note: ${note.trimEnd()}\n`).join("");

function snippets(target: Target, { extras }: InitOptions): string {
  const { wanted } = partsOf(target, extras);
  const sections = [...Map.groupBy(wanted, (part) => part.file)].map(([file, parts]) => {
    const executable = parts.some((part) => part.kind === "file" && part.executable) ? " (executable)" : "";
    const text = snippetOf(parts);
    return text && `==> ${shortPath(file, target.place)}${executable} <==\n${text}\n`;
  });
  return `${target.agent.title}\n${sections.join("")}${listed(notesFor(target, extras))}`;
}

function checkPlace({ agent, place }: Target): void {
  try {
    agent.checkPlace?.(place);
  } catch (error) {
    throw new UserError(`${agent.title} cannot be set up: ${messageOf(error)}.`);
  }
}

function change(target: Target, { extras, uninstall, dryRun }: InitOptions): string {
  if (!uninstall) checkPlace(target);
  const plan = uninstall ? planUninstall(target) : planInstall(target, extras);
  const backups = dryRun ? undefined : carryOut(plan);
  const lines = plan.changes.map((it) => {
    const backup = backups?.get(it.file);
    const detail = dryRun ? snippetOf(it.added) : backup ? `backup: ${shortPath(backup, target.place)}\n` : "";
    return describe(it, target.place) + indented(detail);
  });
  const idle = uninstall ? "nothing to remove" : "nothing to change";
  const ready = target.agent.obstacles?.(target.place).length
    ? "its files are written, but it will not work in full until you act on the note below."
    : `set up. Restart it, and check with \`${programName()} doctor\`.`;
  const done = uninstall ? "removed" : ready;
  const state = lines.length === 0 ? idle : dryRun ? "a dry run, so nothing was changed" : done;
  const notes = plan.receipt ? notesFor(target, plan.receipt.extras) : [];
  for (const { file } of plan.postponed ?? []) {
    notes.push(
      `${shortPath(file, target.place)} stays, since open sessions use it. Close them and repeat this command.`,
    );
  }
  return `${target.agent.title}: ${state}\n${lines.join("")}${listed(notes)}`;
}

async function targetsFor(names: string[], { project = false, uninstall, print }: InitOptions): Promise<Target[]> {
  const place = placeHere(project);
  if (names.length && !names.includes("all")) return Promise.all(names.map((name) => targetFor(name, place)));
  const every = await everyTarget(place);
  if (!names.length && print) return every;
  const found = every.filter(uninstall ? isSetUp : isOnThisMachine);
  if (names.length && (found.length || uninstall)) return found;
  const known = every.map(({ name }) => name).join(", ");
  const seen = found.length ? `Found here: ${found.map(({ name }) => name).join(", ")}.` : "None was found here.";
  throw new UserError(`Name an agent (${known}), or "all". ${seen}`);
}

function answerOnRun(targets: Target[], { extras, uninstall, dryRun, print, confirm }: InitOptions): Extras {
  const getsServerNow = (target: Target): boolean => {
    const [layout, receipt] = [target.agent.layout(target.place), receiptOf(target)];
    return wantsMcp(layout, extras) && !(receipt && wantsMcp(layout, receipt.extras));
  };
  const asks = extras.run === undefined && !uninstall && !dryRun && !print && targets.some(getsServerNow);
  return asks && confirm?.(RUN_QUESTION) ? { run: true } : {};
}

/** Asked for an agent's first set-up only. */
function answerOnSearch(targets: Target[], { extras, uninstall, dryRun, print, confirm }: InitOptions): Target[] {
  const fresh = targets.filter((target) => !receiptOf(target) && target.agent.layout(target.place).rules);
  const asks = extras.search === undefined && !uninstall && !dryRun && !print && fresh.length > 0;
  return asks && confirm?.(SEARCH_QUESTION) ? fresh : [];
}

/** Sets up, or removes, the named agents. One that fails does not stop the others. */
export async function init(names: string[], options: InitOptions): Promise<InitOutcome[]> {
  const targets = await targetsFor(names, options);
  if (targets.length === 0) return [{ text: "No agent is set up, so there is nothing to remove.\n" }];
  const answer = answerOnRun(targets, options);
  const searchers = answerOnSearch(targets, options);
  return targets.map((target) => {
    try {
      const hasServer = wantsMcp(target.agent.layout(target.place), options.extras);
      const own = {
        ...options,
        extras: { ...options.extras, ...(hasServer && answer), ...(searchers.includes(target) && { search: true }) },
      };
      return { text: (options.print ? snippets : change)(target, own) };
    } catch (error) {
      return { text: `${messageOf(error)}\n`, failed: true };
    }
  });
}
