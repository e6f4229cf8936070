// Any of the prompt's views, kept up to date.

import { byId, element, find } from "./dom.js";
import { openPanel } from "./layout.js";
import { addPanel, ask, listeners, Priority, state } from "./session.js";
import { slotGrid } from "./slots.js";

const panel = byId("inspector");
const menu = find("view", HTMLSelectElement);
let views = ["triangle"];

/** @param {string[]} names of views, as `show` takes them */
export function inspect(names) {
  views = names;
  menu.value = names[0];
  openPanel("inspector");
}

async function draw() {
  const parts = [];
  const groups = await ask("slots");
  for (const view of views) {
    const { lines, error } = await ask("show", { view });
    parts.push(
      element("h3", "", `show ${view}`),
      ...groups
        .filter((group) => group.view === view)
        .map((group) =>
          element("div", "grid", element("span", "note", group.name), slotGrid(group)),
        ),
      element("pre", error ? "words" : "", error || lines.join("\n")),
    );
  }
  panel.replaceChildren(...parts);
}

listeners.stop.push(() => {
  if (!menu.length)
    menu.append(...state.views.map((name) => new Option(name, name, false, name === views[0])));
});
menu.onchange = () => (menu.value === "pixel" ? openPanel("pixel") : inspect([menu.value]));
addPanel(panel, Priority.SEARCH, draw, () => views);
