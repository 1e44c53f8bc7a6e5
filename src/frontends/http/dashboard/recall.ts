import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { NOT_STORED, nothingFound, shortfallsOf } from "../../../store/describe.ts";
import { type Recalled, recall } from "../../../store/index.ts";
import { formatCounted, localTime } from "../../../store/ledger/format.ts";
import { type Html, highlighted, page, runLink } from "./layout.ts";

const RESULTS = 20;
const LONGEST_COMMAND = 120;

function result(output: Recalled, query: string, words: readonly string[]): Html {
  const { id, time, project, command, matches, matchingLines, missingWords } = output;
  const more = matchingLines - matches.length;
  const match = ({ line, text }: Recalled["matches"][number]): Html =>
    html`<div><a class="number" href="${runLink(id, time, line, query)}" aria-label="Line ${line}">${line}</a><span>${highlighted(text, words)}</span></div>`;
  const details = [
    missingWords.length && `lacks: ${missingWords.join(", ")}`,
    more && `${formatCounted(more, "more lines")} with one of the words`,
    project,
    localTime(time),
  ];
  return html`<section>
    <div class="title">
      <h2><a href="${runLink(id, time)}"><code>${oneLine(command ?? id, LONGEST_COMMAND)}</code></a></h2>
      <span class="muted">${details.filter(Boolean).join(" · ")}</span>
    </div>
    <div class="lines">${matches.map(match)}</div>
  </section>`;
}

async function results(query: string): Promise<Html> {
  const found = await recall(query, { all: true, limit: RESULTS });
  const notes = [...(found.outputs.length ? [] : [nothingFound(found)]), ...shortfallsOf(found)];
  return html`${notes.map((note) => html`<p class="note">${note}.</p>`)}
    ${found.outputs.map((output) => result(output, query, found.words))}
    ${found.outputs.length === RESULTS && html`<p class="muted">These are the best ${RESULTS}. More words narrow the search.</p>`}`;
}

export async function recallPage(query: string): Promise<Html> {
  const content = query ? await results(query) : html`<p class="note">Type the words to look for.</p>`;
  const scope = html`<p class="muted">Searches the stored originals of every project. ${NOT_STORED}.</p>`;
  return page("Recall", html`<h1>Recall</h1>${scope}${content}`, query);
}
