// Playing by keyboard: arrows move among the choices, digits play a card, P passes.

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function listenToKeys(root, signal) {
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    if (root.dataset.state !== "yours") return;
    // By position, so that the digits need no Shift on a French keyboard.
    const digit = event.code.match(/^(?:Digit|Numpad)([1-8])$/)?.[1];
    if (event.key in STEPS) {
      const choices = [...root.querySelectorAll(".bidding button:enabled, .hand button:enabled")];
      const from = choices.indexOf(document.activeElement);
      choices
        .at(from < 0 ? Math.min(STEPS[event.key], 0) : (from + STEPS[event.key]) % choices.length)
        .focus();
    } else if (digit && !event.repeat) {
      root.querySelectorAll(".hand button")[digit - 1]?.click();
    } else if (event.key.toLowerCase() === "p" && !event.repeat) {
      root.querySelector('[data-move="pass"]')?.click();
    } else {
      return;
    }
    event.preventDefault();
  }
  document.addEventListener("keydown", onKey, { signal });
}

/** A click handler that lets the second click of a double click go by. */
export const singleClick = (action) => (event) => event.detail < 2 && action();
