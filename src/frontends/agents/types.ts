/** Where an agent is set up, and for which program. */
export interface Place {
  /** The absolute path of tc. A bare `tc` could start iproute2's. */
  program: string;
  /** What an agent types to reach tc: `tc`, `tokcut`, or a path where neither is on the PATH. */
  typedName: string;
  home: string;
  /** The project's folder, when the set-up is for it alone. */
  project?: string;
}

interface InFile {
  file: string;
  /** What it is, for the user. Unique within its file. */
  name: string;
}

/** A file that is tc's alone. Its text holds `OWN_FILE_MARK`. */
export interface OwnFile extends InFile {
  kind: "file";
  text: string;
  executable?: boolean;
  /** A running session would break without it, so removal has to wait. */
  isInUse?: boolean;
}

/** Lines between two marks in a Markdown file. `header` opens the file if it is new. */
export interface Block extends InFile {
  kind: "block";
  text: string;
  header?: string;
}

/** A value in a JSON, TOML or YAML file: the `member` at the keys `at`, or an `item` of the list there. */
export interface Entry extends InFile {
  kind: "member" | "item";
  at: string[];
  value: unknown;
  /** Recognises an earlier or altered form of `value`. Without it, only an equal value is tc's. */
  isOurs?(found: unknown): boolean;
  /** For an item that is a group: recognises tc's element in the list `key` of a group that others share. */
  shared?: { key: string; isOurs(found: unknown): boolean };
  /** The user's own member, which `value` stands in for until it is removed. */
  displaces?: unknown;
  /** Members that the agent requires of the file, such as a version. */
  requires?: Record<string, unknown>;
}

/** A change that only its agent's file knows how to make and undo. */
export interface Rewrite extends InFile {
  kind: "rewrite";
  add(text: string): string;
  remove(text: string): string;
}

/** One thing that tc puts into an agent's files. Parts are data: setup/ makes every change. */
export type Part = OwnFile | Block | Entry | Rewrite;

/** How an agent is made to send its model's requests through the gateway. */
export interface GatewayRoute {
  /** `link` is asked only when the part is added, since the first link makes the server's token. */
  part(link: () => string): Part;
  /** Where the agent would send them otherwise. */
  upstreams(): { url: string; when?: string }[];
}

/** An agent's files at one place. What is left out, the agent does not have there. */
export interface Layout {
  /** The hooks, plugins or wrapped commands. An agent without any gets the MCP server and rules. */
  parts?: Part[];
  /** Its parts cannot reach a command's output, so it gets the MCP server and rules all the same. */
  needsMcp?: boolean;
  mcp?: Part;
  /** Parts that an earlier set-up wrote elsewhere, to take out. */
  retired?: Part[];
  /** The rules that let it run these commands of tc's without asking. */
  allow?(commands: string[]): Part[];
  gateway?: GatewayRoute;
  /** `programName` is what the rules call tc, if not `typedName`. */
  rules?: Pick<Block, "file" | "header"> & { programName?: string };
  /** The folder of skills. */
  skills?: string;
  /** What the user must still do or know. */
  notes?: string[];
}

/** A made-up tool call, which `tc doctor` sends down an installed route. */
export interface SelfTest {
  route: string;
  argv: string[];
  event?: unknown;
  env?: Record<string, string>;
  /** The file that holds what the model would get, if that is not the program's output. */
  resultFile?(output: string): string;
}

/** What a self-test plays: a long output, which `command` in the scratch `folder` prints before it exits 3. */
export interface Sample {
  text: string;
  folder: string;
  command: string;
}

/** A coding agent. `Event` is what its hook sends. */
export interface Agent<Event = never> {
  title: string;
  /** Programs on PATH and folders under HOME, any of which shows that the agent is installed. */
  signs: { programs?: string[]; folders?: string[] };
  /** It has no settings for all projects. */
  isPerProject?: boolean;
  layout(place: Place): Layout;
  /** Throws a `UserError` if no route could work at this place. */
  checkPlace?(place: Place): void;
  /** Answers one hook call. No answer leaves everything as it was. */
  hook?(event: Event): Promise<object | undefined>;
  selfTests?(place: Place, sample: Sample): SelfTest[];
  /** Whatever defeats an intact set-up, each with its remedy. */
  obstacles?(place: Place): string[];
}
