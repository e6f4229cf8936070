// Loads the views, and binds the keys.

import "./console.js";
import "./pipeline.js";
import "./code.js";
import { pan, zoom } from "./timeline.js";
import "./frame.js";
import { byId } from "./dom.js";
import { openPanel, openTab, showWelcome } from "./layout.js";
import { interrupt, isRunning, start, state } from "./session.js";
import { stepButtons } from "./toolbar.js";

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  1: () => openTab("pipeline"),
  2: () => openTab("frame"),
  3: () => openTab("code"),
  w: () => openPanel("why"),
  g: () => byId("clock").focus(),
  "/": () => byId("line").focus(),
  "?": () => showWelcome(),
  "+": () => zoom(1 / 2),
  "=": () => zoom(1 / 2),
  "-": () => zoom(2),
  ",": () => pan(-1 / 4),
  ".": () => pan(1 / 4),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!state || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping =
    target instanceof HTMLSelectElement ||
    (target instanceof HTMLInputElement && target.type !== "range");
  if (key === "Escape" && isRunning()) interrupt();
  else if (key === "Escape" && isTyping) target.blur();
  if (isTyping) return;

  const button = stepButtons.get(key.toLowerCase())?.[Number(event.shiftKey)];
  if (!button && !KEYS[key]) return;
  event.preventDefault();
  KEYS[key]?.();
  // A key that is held down must not pile up steps.
  if (!event.repeat || !isRunning()) button?.click();
});

start();
