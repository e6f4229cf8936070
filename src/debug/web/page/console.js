// The prompt. Every button's command appears here too, so the page teaches the prompt.

import { call } from "./api.js";
import { byId, element, find, onSubmit } from "./dom.js";
import { isRunning, listeners, run } from "./session.js";

const MOST_ENTRIES = 300;

const log = byId("log");
const input = find("line", HTMLInputElement);

/** @type {string[]} */
const typed = [];
let recalled = 0;

/** @param {string} kind @param {string} text */
function append(kind, text) {
  if (text) log.append(element("pre", kind, text));
  while (log.childElementCount > MOST_ENTRIES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}

async function complete() {
  const line = input.value;
  const completion = await call("complete", { line }).catch(() => null);
  if (!completion?.words.length || input.value !== line) return;
  const { begun, words } = completion;
  let common = words[0];
  while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
  if (common.length >= begun.length)
    input.value =
      line.slice(0, line.length - begun.length) + common + (words.length > 1 ? "" : " ");
  if (words.length > 1) append("words", words.join("  "));
}

/** @param {number} direction */
function recall(direction) {
  recalled = Math.max(0, Math.min(recalled + direction, typed.length));
  input.value = typed[recalled] ?? "";
}

new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
listeners.begin.push((line) => append("command", line));
listeners.printed.push((_, { lines, error }) => {
  append("output", lines.join("\n"));
  append("error", error);
});

onSubmit("prompt", () => {
  const line = input.value.trim();
  input.value = "";
  if (!line) return;
  if (line !== typed.at(-1)) typed.push(line);
  recalled = typed.length;
  run(line);
});

input.addEventListener("keydown", (event) => {
  // On an empty line, Tab still leaves the field.
  if (event.key === "Tab" && !event.shiftKey && input.value && !isRunning()) complete();
  else if (event.key === "ArrowUp") recall(-1);
  else if (event.key === "ArrowDown") recall(1);
  else return;
  event.preventDefault();
});
