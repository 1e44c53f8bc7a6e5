// `tc doctor`: compares each set-up with what `tc init` would write, and then tries its routes.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSettings } from "../../../config/settings.ts";
import { messageOf, orNothing } from "../../../system/errors.ts";
import { hashOf, statePaths } from "../../../system/files.ts";
import { programName } from "../../../system/shell.ts";
import { assertWritable } from "./files.ts";
import { greetGateway, howToStart } from "./gateway.ts";
import { isSetUp, shortPath } from "./init.ts";
import { type Change, planInstall } from "./plan.ts";
import { receiptOf } from "./receipts.ts";
import { everyTarget, isOnThisMachine, placeHere, type Target, wantsMcp } from "./selection.ts";
import { greetServer, runSelfTest, sampleIn } from "./self-test.ts";

export interface Finding {
  subject: string;
  level: "ok" | "note" | "fault";
  /** A fault's text says how to mend it. */
  text: string;
}

type Check = Omit<Finding, "subject">;

const fault = (text: string): Check => ({ level: "fault", text });
const note = (text: string): Check => ({ level: "note", text });

async function attempt(success: string, failure: string, action: () => unknown): Promise<Check> {
  try {
    await action();
    return { level: "ok", text: success };
  } catch (error) {
    return fault(failure.replace("%s", () => messageOf(error)));
  }
}

async function checkTc(): Promise<Check[]> {
  const checks: Check[] = [];
  const { raw, store } = loadSettings(".", (problem) => checks.push(fault(`${problem} Mend that setting.`)));
  if (raw) checks.push(note("`raw` is on, so no output is changed."));
  if (!store) checks.push(note("`store` is off, so nothing is hidden."));
  const { data } = statePaths();
  const remedy = `Originals and records cannot be kept in ${data}: %s. Make it writable, or set TC_HOME.`;
  return [...checks, await attempt(`${data} is writable`, remedy, () => assertWritable(join(data, "probe")))];
}

async function tryRoutes({ agent, place }: Target, hasServer: boolean, remedy: string): Promise<Check[]> {
  const folder = mkdtempSync(join(tmpdir(), "tc-doctor-"));
  try {
    const sample = sampleIn(folder);
    const checks: Check[] = [];
    for (const selfTest of agent.selfTests?.(place, sample) ?? []) {
      const { route } = selfTest;
      const success = `the ${route} gives a digest, and its original comes back`;
      checks.push(
        await attempt(success, `The ${route} does not work: %s. ${remedy}`, () => runSelfTest(selfTest, sample, place)),
      );
    }
    if (!hasServer) return checks;
    const failure = `The MCP server does not work: %s. ${remedy}`;
    return [...checks, await attempt("the MCP server answers", failure, () => greetServer(place, sample))];
  } finally {
    // Windows keeps a folder for as long as a program that is ending has it open.
    orNothing(() => rmSync(folder, { recursive: true, force: true }));
  }
}

async function checkTarget(current: Target): Promise<Check[]> {
  const remedy = `Run \`${programName()} init ${current.name}${current.place.project ? " --project" : ""}\`.`;
  const earlier = receiptOf(current) ?? current.place;
  const { program } = earlier;
  if (!existsSync(program)) return [fault(`It was set up with ${program}, which is gone. ${remedy}`)];
  // A PATH without tc says nothing about the name on the agent's own.
  const { typedName } = current.place.typedName.includes("/") ? earlier : current.place;
  const { agent, place } = { ...current, place: { ...current.place, program, typedName } };
  const target = { ...current, place };

  const { changes, receipt } = planInstall(target);
  // An earlier version may have left out a part, or written it otherwise. Its set-up goes on working.
  const files = receiptOf(current)?.files;
  const isEarlier = ({ file, from, to }: Change, part: string): boolean =>
    files !== undefined &&
    (!files[file]?.parts.includes(part) || (from !== to && files[file].after === hashOf(from ?? "")));
  const altered = changes.flatMap((change) =>
    change.added
      .filter(({ name }) => !isEarlier(change, name))
      .map(({ name }) =>
        fault(`In ${shortPath(change.file, place)}, the ${name} is missing, altered or outdated. ${remedy}`),
      ),
  );
  const state: Check = changes.some(({ added }) => added.length)
    ? note(`Its entries are intact, but this version would write others. ${remedy}`)
    : { level: "ok", text: "its entries are intact" };
  const obstacles = (agent.obstacles?.(place) ?? []).map(fault);
  // What has been altered is not run.
  if (altered.length) return [...altered, ...obstacles];
  const layout = agent.layout(place);
  const routes = await tryRoutes(target, wantsMcp(layout, receipt?.extras ?? {}), remedy);
  if (layout.gateway && receipt?.extras.gateway) {
    const failure = `The gateway does not answer (%s). Start ${howToStart(layout.gateway, receipt.extras)}.`;
    routes.push(await attempt("the gateway answers", failure, () => greetGateway(receipt.extras)));
  }
  return [state, ...routes, ...obstacles, ...(layout.notes ?? []).map(note)];
}

/** Checks tc's own state, and each agent that is set up for the user or for this project. */
export async function doctor(): Promise<Finding[]> {
  const findings: Finding[] = (await checkTc()).map((check) => ({ subject: "tc", ...check }));
  const [user, project] = [placeHere(false), placeHere(true)];
  const places = project.project === user.home ? [user] : [user, project];
  const targets = (await Promise.all(places.map(everyTarget))).flat();
  const isListedTwice = ({ name, agent }: Target, index: number): boolean =>
    agent.isPerProject === true && targets.findIndex((it) => it.name === name) < index;
  const active = targets.filter((target, index) => !isListedTwice(target, index) && isSetUp(target));
  for (const target of active) {
    const subject = target.agent.title + (target.place.project ? " (this project)" : "");
    const checks = await checkTarget(target).catch((error) => [fault(messageOf(error))]);
    findings.push(...checks.map((check) => ({ subject, ...check })));
  }
  const idle = targets.filter(
    (it) => !it.place.project && isOnThisMachine(it) && !active.some(({ name }) => name === it.name),
  );
  for (const { name, agent } of idle) {
    findings.push({ subject: agent.title, ...note(`not set up. Run \`${programName()} init ${name}\`.`) });
  }
  if (active.length + idle.length === 0) findings.push({ subject: "tc", ...note("No agent was found or is set up.") });
  return findings;
}
