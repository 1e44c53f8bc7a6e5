/**
 * The dashboard: pages made on the server, with no script at all. `html` escapes whatever it is given, so an
 * output that holds HTML shows as text, and the content security policy allows only the one style sheet.
 */
import { type Context, Hono } from "hono";
import { createMiddleware } from "hono/factory";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { UserError } from "../../../system/errors.ts";
import type { Env, Feature } from "../feature.ts";
import { page, signpostPage } from "./layout.ts";
import { overviewPage } from "./overview.ts";
import { recallPage } from "./recall.ts";
import { runPage } from "./run.ts";
import { runsPage } from "./runs.ts";
import style from "./style.css" with { type: "text" };

const DEFAULT_DAYS = 30;
const NONE = ["'none'"];
const POLICY = { defaultSrc: NONE, styleSrc: ["'self'"], formAction: ["'self'"], baseUri: NONE, frameAncestors: NONE };

function count(name: string, value: string | undefined): number | undefined {
  if (!value) return undefined;
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new UserError(`${name} takes a whole number of 1 or more, not "${value}".`);
}

// The address holds the key, so no referrer is sent; and pages hold output, so none is cached.
const HEADERS = [
  secureHeaders({ contentSecurityPolicy: POLICY, referrerPolicy: "no-referrer", strictTransportSecurity: false }),
  createMiddleware((c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  }),
] as const;

const styleSheet = (c: Context): Response => c.body(style, 200, { "Content-Type": "text/css; charset=utf-8" });

/** Where a browser lands that has no key, or a link without its closing slash. */
function signposts(): Hono<Env> {
  return new Hono<Env>()
    .on("GET", ["/", "/dashboard", "/dashboard/"], ...HEADERS, (c) =>
      c.html(signpostPage(new URL(c.req.url).port), 401),
    )
    .get("/dashboard.css", styleSheet)
    .get("/dashboard/:key", (c) => c.redirect(`${c.req.path}/${new URL(c.req.url).search}`, 308));
}

export function dashboardFeature(): Feature {
  const daysOf = (c: Context): number => count("days", c.req.query("days")) ?? DEFAULT_DAYS;
  const routes = new Hono<Env>()
    .use(...HEADERS)
    .get("/", async (c) => c.html(await overviewPage(daysOf(c))))
    .get("/runs", async (c) =>
      c.html(await runsPage(daysOf(c), c.req.query(), count("page", c.req.query("page")) ?? 1)),
    )
    .get("/recall", async (c) => c.html(await recallPage(c.req.query("words")?.trim() ?? "")))
    .get("/run", async (c) => {
      const { id = "", time, line, words } = c.req.query();
      return c.html(await runPage(id, count("time", time), { line: count("line", line), words: words?.trim() }));
    })
    .get("/style.css", styleSheet)
    .onError((error, c) => {
      if (!(error instanceof UserError)) throw error;
      return c.html(page("Not shown", html`<h1>This cannot be shown</h1><p class="note">${error.message}</p>`), 400);
    });
  return { open: signposts(), linked: { name: "dashboard", routes } };
}
