// Plays one line as a terminal would. The line is a gap buffer: text left of the cursor grows from
// the front and text right of it sits at the back, so every move costs only what it passes over.
import { BACKSPACE, byteAt, ESCAPE, isContinuation, isDigit, isLetter, NEWLINE, RETURN, SPACE } from "./bytes";
import { controlLanes } from "./vectors";

const BELL: u32 = 7;
/** ESC and "[", as one number. */
const COLOUR_START: u16 = 0x5b1b;
const WIDEST_MOVE = 1000;
/** Room between the two halves, so that whole vectors can be stored. */
export const SCREEN_SLACK: usize = 32;

let front: usize = 0;
let left: usize = 0;
let right: usize = 0;
let back: usize = 0;
/** Whether a carriage return has moved the cursor, and nothing has happened since. */
let hasReturned = false;
let overwrittenWord: u32 = 0;

/** Whether the line last played lost text, as a progress meter does at each redraw. */
export let wasRedrawn = false;
/** Whether what it lost was written over by other words, so that it may have been no meter. */
export let wasOverwritten = false;

/** The first four letters, or 0 if there are none. */
function firstLetters(at: usize, end: usize): u32 {
  let word: u32 = 0;
  for (; at < end && !(word >> 24); at++) if (isLetter(byteAt(at))) word = (word << 8) | byteAt(at);
  return word;
}

function drop(at: usize, end: usize): void {
  for (; at < end && !wasRedrawn; at++) wasRedrawn = byteAt(at) > SPACE;
}

function eraseRight(): void {
  drop(right, back);
  right = back;
}

function eraseLeft(): void {
  drop(front, left);
  left = front;
}

function moveHome(): void {
  right -= left - front;
  memory.copy(right, front, left - front);
  left = front;
}

function moveLeft(columns: i32): void {
  while (columns > 0 && left > front) {
    store<u8>(--right, byteAt(--left));
    if (!isContinuation(byteAt(right))) columns--;
  }
}

function moveRight(columns: i32): void {
  for (; columns > 0 && right < back; columns--) {
    do store<u8>(left++, byteAt(right++));
    while (right < back && isContinuation(byteAt(right)));
  }
}

function playControlSequence(at: usize, end: usize): usize {
  let argument = 0;
  for (; isDigit(byteAt(at)); at++) argument = min(argument * 10 + <i32>byteAt(at) - 48, WIDEST_MOVE);
  while (at < end && byteAt(at) - 0x20 < 0x20) at++;
  const command = byteAt(at);
  if (at === end || command - 0x40 >= 0x3f) return at;
  if (command !== 0x6d /* m: colour */) hasReturned = false;
  if (command === 0x4b /* K: erase in line */) {
    if (argument !== 1) eraseRight();
    if (argument !== 0) eraseLeft();
  } else if (command === 0x4a /* J: erase in display */) eraseRight();
  else if (command === 0x44 /* D: cursor back */) moveLeft(max(argument, 1));
  else if (command === 0x47 /* G: cursor to column */) {
    moveHome();
    moveRight(argument - 1);
  } else if (command === 0x43 /* C: cursor forward */) {
    if (right < back) moveRight(max(argument, 1));
    else store<u8>(left++, 32);
  }
  return at + 1;
}

/** Plays the escape sequence whose ESC is just before `at`, and returns where it ends. */
function playEscape(at: usize, end: usize): usize {
  const kind = byteAt(at);
  if (kind === 0x5b /* [ */) return playControlSequence(at + 1, end);
  if (kind === 0x5d /* ] */ || kind === 0x5f /* _ */ || kind === 0x50 /* P */) {
    let stop = at + 1;
    while (stop < end && byteAt(stop) !== BELL && byteAt(stop) !== ESCAPE) stop++;
    if (byteAt(stop) === BELL) return stop + 1;
    // An unterminated string would swallow real text, so it is shown.
    return stop < end && byteAt(stop + 1) === 0x5c ? stop + 2 : at + 1;
  }
  while (at < end && byteAt(at) - 0x21 < 0x0f) at++;
  return at < end && byteAt(at) - 0x30 < 0x4f ? at + 1 : at;
}

/** Copies plain text to `left` and skips colour codes, up to any other control, which it returns. Most lines end here. */
function playColours(at: usize): usize {
  let to = left;
  while (true) {
    const bytes = v128.load(at);
    const plain = <usize>ctz(controlLanes(bytes) | 0x10000);
    v128.store(to, bytes);
    to += plain;
    at += plain;
    if (plain === 16) continue;
    if (load<u16>(at) !== COLOUR_START) break;
    let end = at + 2;
    while (byteAt(end) - 0x30 < 0x0c) end++;
    if (byteAt(end) !== 0x6d /* m */) break;
    at = end + 1;
  }
  left = to;
  return at;
}

/**
 * Writes what a terminal would show of the line to `screen`, ended by "\n", and returns its length.
 * `end` is the line's "\n"; `screen` holds the line's length plus SCREEN_SLACK.
 */
export function playLine(at: usize, end: usize, screen: usize): usize {
  front = left = screen;
  back = right = screen + (end - at) + SCREEN_SLACK;
  hasReturned = wasRedrawn = false;
  overwrittenWord = 0;
  while (at < end) {
    if (right === back) {
      at = playColours(at);
      if (at >= end) break;
    }
    const byte = byteAt(at++);
    if (byte === ESCAPE) at = playEscape(at, end);
    else if (byte === RETURN) {
      moveHome();
      hasReturned = true;
    } else if (byte === BACKSPACE) moveLeft(1);
    else {
      // A terminal would leave the end of a longer old text standing, and so show words that nobody printed.
      if (hasReturned && left === front) {
        overwrittenWord = firstLetters(right, back);
        eraseRight();
      }
      hasReturned = false;
      store<u8>(left++, byte);
      if (isContinuation(byte) || right === back) continue;
      if (byteAt(right) !== byte) drop(right, right + 1);
      do right++;
      while (right < back && isContinuation(byteAt(right)));
    }
  }
  if (right < back) memory.copy(left, right, back - right);
  const length = left - front + (back - right);
  store<u8>(screen + length, NEWLINE);
  wasOverwritten = overwrittenWord !== 0 && overwrittenWord !== firstLetters(screen, screen + length);
  return length;
}
