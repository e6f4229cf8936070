// A queue or a cache as a grid, with a cell for each slot.

import { element } from "./dom.js";
import { tinted } from "./reasons.js";

/** @import { SlotGroup } from "./api.js" */

/** @param {SlotGroup} group */
export function slotGrid({ name, slots }) {
  const miss = name === "color" || name === "aux" ? `${name}_miss` : "texture_miss";
  const cells = slots.map(([state, title]) =>
    tinted(
      element("i", { className: `slot-${state}`, title }),
      state === "missed" ? miss : "working",
    ),
  );
  return element("span", "slots", ...cells);
}
