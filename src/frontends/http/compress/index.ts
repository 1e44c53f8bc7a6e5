/** The plain API for in-house agents: `POST /compress` makes a digest, and `GET /show/ID` gives the rest back. */
import { type Context, Hono } from "hono";
import * as z from "zod";
import { compress, retrievalFrom } from "../../../compress/index.ts";
import { STAGES } from "../../../digest/types.ts";
import { show } from "../../../store/show.ts";
import { messageOf, UserError } from "../../../system/errors.ts";
import type { Env, Feature } from "../feature.ts";

// A query string holds only text, so numbers and switches are taken in either form.
const integer = z.union(
  [
    z.int(),
    z
      .string()
      .regex(/^-?\d+$/)
      .transform(Number),
  ],
  "must be a whole number",
);
const positive = integer.pipe(z.number().positive());
const flag = z.union([z.boolean(), z.stringbool()], "must be true or false");

const compressOptions = z
  .strictObject({
    command: z.string(),
    exitCode: integer,
    query: z.string(),
    tool: z.string(),
    session: z.string(),
    model: z.string(),
    cwd: z.string(),
    stage: z.enum(STAGES),
    budget: positive,
    maxChars: positive,
    lossless: flag,
    userInput: flag,
    dryRun: flag,
    raw: flag,
    retrieval: z.string().includes("{id}").transform(retrievalFrom),
  })
  .partial();

const showOptions = z
  .strictObject({
    range: z.string(),
    grep: z.string(),
    context: integer.pipe(z.number().nonnegative()),
    field: z.string(),
    session: z.string(),
  })
  .partial();

const jsonBody = z.looseObject({ content: z.string() });

function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UserError(error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
}

/** As on the command line, an empty value means "not given". */
function given(options: object): object {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== "" && value !== null));
}

async function readBody(c: Context<Env>): Promise<{ content: string | Uint8Array }> {
  if (!/^application\/json\b/i.test(c.req.header("content-type") ?? "")) return { content: await c.req.raw.bytes() };
  const body = await c.req.json().catch((error) => {
    throw new UserError(`the body is not JSON: ${messageOf(error)}`);
  });
  return parse(jsonBody, body);
}

export function compressFeature(): Feature {
  const routes = new Hono<Env>()
    .post("/compress", async (c) => {
      const { content, ...fields } = await readBody(c);
      const options = parse(compressOptions, given({ ...c.req.query(), ...fields }));
      return c.json(await compress(content, { ...options, via: "http" }));
    })
    .get("/show/:id", async (c) => c.text(await show(c.req.param("id"), parse(showOptions, given(c.req.query())))));
  return { routes };
}
