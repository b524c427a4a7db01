// Loads the runtime and a brain once, then advises on every change of the form.

import { env } from "onnxruntime-web";

import { InputError, loadBrain, viewOf } from "../src/belote.js";
import { byId } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { fillForm, readForm } from "./form.js";
import { dimTable, drawAdvice, drawTable } from "./render.js";

const RUNTIME = "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm";
const SHIPPED_BRAIN = "../../players/brains/neural.onnx";

const example = byId("example", HTMLSelectElement);
const files = byId("files", HTMLInputElement);
const anyRules = byId("any-rules", HTMLInputElement);

/** @type {import("../src/belote.js").Brain | undefined} */
let brain;
let queue = Promise.resolve();
let waiting = 0;

/**
 * Run a job and then advise, after every earlier job, so that a slow answer never replaces a newer one.
 * @param {() => Promise<void>} [job]
 */
function update(job) {
  const panel = byId("advice", HTMLElement);
  panel.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(job)
    .then(advise)
    .catch(drawAdvice)
    .then(() => void (panel.ariaBusy = String(--waiting > 0)));
}

async function advise() {
  dimTable();
  const position = readForm();
  const view = viewOf(position);
  drawTable(view);
  if (!brain) throw new InputError("Choose a brain to get advice.");
  const advice = await brain.advise(position, { anyRules: anyRules.checked });
  drawTable(view, advice.move);
  drawAdvice(advice);
}

/**
 * Put a brain in place of the present one, and say how that went.
 * @param {() => Promise<{name: string, model: Blob, manifest?: Blob}>} find
 */
async function useBrain(find) {
  const status = byId("brain", HTMLElement);
  await brain?.release();
  brain = undefined;
  try {
    const { name, model, manifest } = await find();
    brain = await loadBrain(await model.arrayBuffer(), await manifest?.text());
    const checked = manifest ? " It matches its manifest." : "";
    status.textContent = `${name}, trained on ${brain.trainedOn.join(", ")}.${checked}`;
  } catch (error) {
    status.textContent = `No brain: ${/** @type {Error} */ (error).message}`;
  }
  status.classList.toggle("fault", !brain);
}

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  return response.ok ? response.blob() : undefined;
}

async function shippedBrain() {
  // Fetched now and not on first use, so that a brain chosen later needs no network either.
  env.wasm.wasmBinary = await (await download(RUNTIME))?.arrayBuffer();
  env.wasm.numThreads = 1;
  const [model, manifest] = await Promise.all(
    [SHIPPED_BRAIN, SHIPPED_BRAIN.replace(/onnx$/, "json")].map(download),
  );
  if (!model)
    throw new InputError("the shipped one was not found. Serve the repository's root, or choose a file.");
  return { name: "neural.onnx", model, manifest };
}

/** @param {File[]} chosen */
async function chosenBrain(chosen) {
  const manifests = chosen.filter(({ name }) => /\.json$/i.test(name));
  const models = chosen.filter((file) => !manifests.includes(file));
  if (models.length !== 1 || manifests.length > 1) {
    throw new InputError("choose one .onnx file, with its .json manifest if you have it.");
  }
  return { name: models[0].name, model: models[0], manifest: manifests.at(0) };
}

example.append(...Object.keys(EXAMPLES).map((name) => new Option(`Example: ${name}`, name)));
example.addEventListener("input", () => fillForm(EXAMPLES[example.value]));
byId("position", HTMLFormElement).addEventListener("input", () => update());
byId("position", HTMLFormElement).addEventListener("submit", (event) => event.preventDefault());
anyRules.addEventListener("input", () => update());
files.addEventListener("change", () => {
  const chosen = [...(files.files ?? [])];
  files.value = ""; // or choosing the same file again, after a new export, would do nothing
  if (chosen.length) update(() => useBrain(() => chosenBrain(chosen)));
});

fillForm(EXAMPLES[example.value]);
update(() => useBrain(shippedBrain));
