/** Something is wrong with a position or a brain, and the message says what. */
export class InputError extends Error {
  name = "InputError";
}

/**
 * A value as a message quotes it.
 * @param {unknown} value
 */
export function quoted(value) {
  const longest = 40;
  const text = JSON.stringify(value) ?? String(value);
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/**
 * Run `read`, and say where any `InputError` of it arose.
 * @template T
 * @param {string} place
 * @param {() => T} read
 */
export function within(place, read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}
