export const BACKSPACE: u32 = 8;
export const TAB: u32 = 9;
export const NEWLINE: u32 = 10;
export const RETURN: u32 = 13;
export const ESCAPE: u32 = 27;
export const SPACE: u32 = 32;

export function byteAt(at: usize): u32 {
  return <u32>load<u8>(at);
}

export function isDigit(byte: u32): bool {
  return byte - 48 < 10;
}

export function isUpper(byte: u32): bool {
  return byte - 65 < 26;
}

export function isLower(byte: u32): bool {
  return byte - 97 < 26;
}

export function isLetter(byte: u32): bool {
  return isLower(byte | 32);
}

/** Whether the byte is the second or a later one of a UTF-8 character. */
export function isContinuation(byte: u32): bool {
  return (byte & 0xc0) === 0x80;
}

/** The first "\n" from `at` on. The caller guarantees that there is one. */
export function lineEnd(at: usize): usize {
  let found = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(10)));
  while (!found) {
    at += 16;
    found = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(10)));
  }
  return at + <usize>ctz(found);
}

/** The spaces and tabs that the text at `at` starts with, up to 16. */
export function indentAt(at: usize): usize {
  const bytes = v128.load(at);
  const blanks = v128.or(i8x16.eq(bytes, i8x16.splat(32)), i8x16.eq(bytes, i8x16.splat(9)));
  return <usize>ctz(~i8x16.bitmask(blanks));
}
