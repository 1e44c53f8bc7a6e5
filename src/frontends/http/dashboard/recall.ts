import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { type Recalled, recall } from "../../../store/index.ts";
import { localTime } from "../../../store/ledger/format.ts";
import { type Html, page, runLink } from "./layout.ts";

const RESULTS = 20;
const LONGEST_COMMAND = 120;

function result({ id, time, command, matches, matchingLines }: Recalled): Html {
  const more = matchingLines - matches.length;
  const match = ({ line, text }: Recalled["matches"][number]): Html =>
    html`<div><a class="number" href="${runLink(id, time, line)}" aria-label="Line ${line}">${line}</a><span>${text}</span></div>`;
  return html`<section>
    <div class="title">
      <h2><a href="${runLink(id, time)}"><code>${oneLine(command ?? id, LONGEST_COMMAND)}</code></a></h2>
      <span class="muted">${localTime(time)}${more > 0 && ` · ${more} more with one of the words`}</span>
    </div>
    <div class="lines">${matches.map(match)}</div>
  </section>`;
}

export async function recallPage(words: string): Promise<Html> {
  const found = words ? (await recall(words, { all: true, limit: RESULTS })).outputs : [];
  const none = html`<p class="note">${words ? "No stored output has these words." : "Type the words to look for."}</p>`;
  return page("Recall", html`<h1>Recall</h1>${found.length ? found.map(result) : none}`, words);
}
