// Form controls.

import { explain } from "./dialogs.js";
import { h, oneAtATime } from "./dom.js";

/** A row of radio buttons that look like one switch. `options` are [value, label, disabled]. */
export function segments(name, legend, options, chosen, onChange) {
  const segment = ([value, label, disabled]) => {
    const state = { checked: value === chosen, disabled, "data-key": `${name}-${value}` };
    const input = h("input", {
      type: "radio",
      name,
      value: `${value}`,
      onchange: () => onChange(value),
      ...state,
    });
    return h("label", input, h("span", label));
  };
  return h("fieldset", h("legend", legend), h("div.segments", options.map(segment)));
}

export function toggle(name, label, hint, checked, onChange) {
  const onchange = (event) => onChange(event.target.checked);
  const input = h("input", { type: "checkbox", name, checked, onchange, "data-key": name });
  return h("label.toggle", input, h("span", label, hint && h("small", hint)));
}

export function textField(name, label, attributes = {}) {
  const plain = { type: "text", required: true, autocomplete: "off", spellcheck: "false" };
  return h("input", { name, placeholder: label, "aria-label": label, ...plain, ...attributes });
}

/** A form on one line. If `submit` is refused, the reason shows below and what was typed stays. */
export function inlineForm(kind, fields, action, submit) {
  const fault = h("p.fault", { role: "alert" });
  const onsubmit = oneAtATime(async () => {
    try {
      await submit(Object.fromEntries(new FormData(form)));
    } catch (error) {
      fault.textContent = explain(error);
    }
  });
  const form = h(`form.inline.${kind}`, { onsubmit }, fields, h("button", action), fault);
  return form;
}
