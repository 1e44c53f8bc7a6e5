import { Bytes } from "../memory";

/** Appends an i32. */
export function append(list: Bytes, value: i32): void {
  store<i32>(list.reserve(4), value);
  list.length += 4;
}
