// What the pages share. Links are relative, so that they keep the key.
import { html } from "hono/html";
import { formatSigned } from "../../../store/ledger/format.ts";

export type Html = ReturnType<typeof html>;

export function page(title: string, content: Html, words = ""): Html {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · tc</title>
  <link rel="stylesheet" href="style.css">
</head>
<body>
  <a class="skip" href="#main">Skip to content</a>
  <header>
    <a class="home" href="./"><b>tc</b> ledger</a>
    <form role="search" action="recall">
      <input type="search" name="words" value="${words}" placeholder="Search output" aria-label="Search stored output">
      <button>Recall</button>
    </form>
  </header>
  <main id="main">${content}</main>
</body>
</html>`;
}

/** The address of a digest beside its original, open at `line`. */
export function runLink(id: string, time: number, line?: number): string {
  return `run?id=${id}&time=${time}${line ? `&line=${line}#L${line}` : ""}`;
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
