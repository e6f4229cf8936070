// Which tab and which side panel are open, the theme, and the welcome.

import { byId } from "./dom.js";
import { updateViews } from "./session.js";

/** @param {string} group @param {"tab" | "panel"} kind @param {string} name */
function choose(group, kind, name) {
  document.body.dataset[kind] = name;
  for (const button of byId(group).querySelectorAll("button"))
    button.ariaPressed = String(button.dataset[kind] === name);
  updateViews();
}

/** @param {string} name */
export const openTab = (name) => choose("tabs", "tab", name);

/** @param {string} name */
export function openPanel(name) {
  if (document.body.dataset.panel) showWelcome(false);
  choose("panels", "panel", name);
}

/** @param {boolean} [shown] */
export function showWelcome(shown = byId("welcome").hidden) {
  byId("welcome").hidden = !shown;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
}

for (const button of byId("tabs").querySelectorAll("button"))
  button.onclick = () => openTab(button.dataset.tab ?? "");
for (const button of byId("panels").querySelectorAll("button"))
  button.onclick = () => openPanel(button.dataset.panel ?? "");
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
byId("help").onclick = () => showWelcome();
byId("welcome-close").onclick = () => showWelcome(false);
prefersDark.onchange = () => setTheme(prefersDark.matches);
addEventListener("resize", updateViews);

setTheme(prefersDark.matches);
openTab("pipeline");
openPanel("why");
