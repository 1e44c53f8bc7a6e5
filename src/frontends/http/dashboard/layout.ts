// What the pages share. Links are relative, so that they keep the key.
import { html } from "hono/html";
import { formatSigned } from "../../../store/ledger/format.ts";
import { whyNotRecording } from "../../../store/ledger/index.ts";
import { DEFAULT_PORT } from "../feature.ts";

const PERIODS = [1, 7, 30, 90];

export type Html = ReturnType<typeof html>;

function documentOf(title: string, styleSheet: string, body: Html): Html {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · tc</title>
  <link rel="stylesheet" href="${styleSheet}">
</head>
<body>${body}</body>
</html>`;
}

export function page(title: string, content: Html, words = ""): Html {
  const pause = whyNotRecording();
  const tab = (name: string, href: string): Html => choice(name, href, name === title);
  return documentOf(
    title,
    "style.css",
    html`<a class="skip" href="#main">Skip to content</a>
  <header>
    <nav class="choices" aria-label="Pages"><b class="logo">tc</b>${tab("Savings", "./")}${tab("Runs", "runs")}</nav>
    <form role="search" action="recall">
      <input type="search" name="words" value="${words}" placeholder="Search output" aria-label="Search stored output">
      <button>Recall</button>
    </form>
  </header>
  <main id="main">${pause && html`<p class="note">${pause} <code>tc config</code> shows where it is set.</p>`}${content}</main>`,
  );
}

/** Anyone on this machine can open it, so it has no link. */
export function signpostPage(port: string): Html {
  const command = `tc serve link${port === `${DEFAULT_PORT}` ? "" : ` --port ${port}`}`;
  return documentOf(
    "Running",
    "/dashboard.css",
    html`<header><b class="logo">tc</b></header><main>
    <h1>The server is running</h1>
    <p class="note">The dashboard shows your stored output, so its address holds a key. To get that address, run <code>${command}</code>.</p>
    <p class="muted">Programs send the token from <code>tc serve token</code>, as <code>Authorization: Bearer TOKEN</code>.</p></main>`,
  );
}

/** A relative address. Parameters that are not set are left out. */
export function linkTo(path: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return `${path}?${new URLSearchParams(given)}`;
}

/** The address of a digest beside its original, open at `line`, and there at the first of the `words`. */
export function runLink(id: string, time: number, line?: number, words?: string): string {
  return linkTo("run", { id, time, line, words }) + (line ? (words ? "#match" : `#L${line}`) : "");
}

/** One of a row of links. Without an address it is only a label. */
export function choice(label: string, href: string | false, isCurrent = false): Html {
  return href ? html`<a href="${href}" aria-current="${String(isCurrent)}">${label}</a>` : html`<span>${label}</span>`;
}

export function periods(days: number, linkFor: (days: number) => string): Html {
  const period = (length: number): Html =>
    choice(length === 1 ? "Today" : `${length} days`, linkFor(length), length === days);
  return html`<nav class="choices" aria-label="Period">${PERIODS.map(period)}</nav>`;
}

/** The text with each of the words marked, in any letter case. */
export function highlighted(text: string, words: readonly string[]): (Html | string)[] {
  if (!words.length) return [text];
  const anyWord = new RegExp(
    `(${words
      .toSorted((a, b) => b.length - a.length)
      .map(RegExp.escape)
      .join("|")})`,
    "i",
  );
  return text.split(anyWord).map((piece, at) => (at % 2 ? html`<mark class="word">${piece}</mark>` : piece));
}

export function saving(tokens: number): Html {
  return html`<span class="${tokens < 0 ? "loss" : tokens > 0 ? "gain" : "muted"}">${formatSigned(tokens)}</span>`;
}

export function figure(label: string, value: Html | string, detail: string): Html {
  return html`<div><dt>${label}</dt><dd class="value">${value}</dd><dd class="muted">${detail}</dd></div>`;
}

/** A part that may scroll takes the focus, so that the keyboard can scroll it. */
export function scrolling(label: string, content: Html): Html {
  return html`<div class="scroll" role="region" aria-label="${label}" tabindex="0">${content}</div>`;
}
