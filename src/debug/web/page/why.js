// The answer of `why`, as a numbered chain that the diagram also draws.

import { byId, element } from "./dom.js";
import { addPanel, ask, listeners, Priority, updateViews } from "./session.js";
import { hasBox, isStalled, markChain } from "./diagram.js";

const panel = byId("why");
let subject = "";

/** @param {string} stage or "" for whatever is stalled */
export function explain(stage) {
  subject = stage;
  byId("why-subject").replaceChildren(
    ...(stage
      ? [
          `from ${stage} `,
          element("button", { className: "link", onclick: () => explain("") }, "clear"),
        ]
      : []),
  );
  updateViews();
}

/** The CPU's misses end outside it, in these boxes. @type {Record<string, string>} */
const BOX_OF_REASON = { l1_miss: "caches", tlb: "caches", store_queue: "caches", l2_miss: "ddr" };

/** Sets parameters apart, since they are what the user can change. @param {string} text */
function withParameters(text) {
  return text
    .split(/(?<=\()([a-z]\w*\.\w+)(?=\))/)
    .map((part, index) =>
      index % 2 ? element("code", { title: `Try --set ${part}=N` }, part) : part,
    );
}

async function draw() {
  const paragraphs = await ask("why", { stage: subject });
  /** @type {string[]} */
  const chain = [];
  /** @type {HTMLElement[]} */
  const items = [];
  for (const { label, text } of paragraphs) {
    const paragraph = element("p", "", ...withParameters(text));
    const last = items.at(-1);
    if (!label && last) {
      last.append(paragraph);
      continue;
    }
    const box = BOX_OF_REASON[label] ?? label;
    const isLink = hasBox(box) && !chain.includes(box);
    if (isLink) chain.push(box);
    const badge = element(
      "span",
      isLink ? "badge" : "badge blank",
      isLink ? String(chain.length) : "",
    );
    items.push(
      element("li", label === "cause" ? "cause" : "", badge, element("h3", "", label), paragraph),
    );
  }
  panel.replaceChildren(...items);
  markChain(chain.length > 1 || isStalled(chain[0]) ? chain : []);
}

listeners.begin.push((line) => {
  markChain([]);
  if (/^(step|back) stall/.test(line)) explain("");
});
addPanel(panel, Priority.SEARCH, draw, () => subject, byId("diagram"));
