/**
 * The dashboard: pages made on the server, with no script at all. `html` escapes whatever it is given, so an
 * output that holds HTML shows as text, and the content security policy allows only the one style sheet.
 */
import { Hono } from "hono";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { UserError } from "../../../system/errors.ts";
import type { Env, Feature } from "../feature.ts";
import { comparisonPage } from "./comparison.ts";
import { page } from "./layout.ts";
import { overviewPage } from "./overview.ts";
import { recallPage } from "./recall.ts";
import style from "./style.css" with { type: "text" };

const DEFAULT_DAYS = 30;
const NONE = ["'none'"];
const POLICY = { defaultSrc: NONE, styleSrc: ["'self'"], formAction: ["'self'"], baseUri: NONE, frameAncestors: NONE };

function count(name: string, value: string | undefined): number | undefined {
  if (!value) return undefined;
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new UserError(`${name} takes a whole number of 1 or more, not "${value}".`);
}

export function dashboardFeature(): Feature {
  const routes = new Hono<Env>()
    // The address holds the key, so no referrer is sent; and pages hold output, so none is cached.
    .use(
      secureHeaders({ contentSecurityPolicy: POLICY, referrerPolicy: "no-referrer", strictTransportSecurity: false }),
    )
    .use((c, next) => {
      c.header("Cache-Control", "no-store");
      return next();
    })
    .get("/", async (c) => c.html(await overviewPage(count("days", c.req.query("days")) ?? DEFAULT_DAYS)))
    .get("/recall", async (c) => c.html(await recallPage(c.req.query("words")?.trim() ?? "")))
    .get("/run", async (c) => {
      const { id = "", time, line } = c.req.query();
      return c.html(await comparisonPage(id, count("time", time), count("line", line) ?? 1));
    })
    .get("/style.css", (c) => c.body(style, 200, { "Content-Type": "text/css; charset=utf-8" }))
    .onError((error, c) => {
      if (!(error instanceof UserError)) throw error;
      return c.html(page("Not shown", html`<h1>This cannot be shown</h1><p class="note">${error.message}</p>`), 400);
    });
  return { linked: { name: "dashboard", routes } };
}
