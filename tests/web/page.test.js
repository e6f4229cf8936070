// Drives the page as a user does, and checks what it shows against what the prompt prints.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { browser, openDebugger, scratch, surroundings } from "./browser.js";

const TRACE = fileURLToPath(new URL("../../traces/d32_texture_thrash.bin.gz", import.meta.url));
const CAVE = ["cave.state", "--timing", "exact"];

const z486xl = (args, input) =>
  execFileSync(process.env.Z486XL, [...args, "--headless"], {
    ...surroundings,
    input,
    encoding: "utf8",
  });
const unwrap = (text) => text.replace(/\s+/g, " ").trim();

/** What the prompt prints for the page's commands so far, and then for some more. */
async function atPrompt({ page }, subject, ...more) {
  const commands = await page.locator("#log .command").allTextContents();
  return unwrap(z486xl(["debug", ...subject], [...commands, ...more, ""].join("\n")));
}

function assertHolds(text, part) {
  assert.ok(unwrap(part) && text.includes(unwrap(part)), `"${part}" is not in: ${text}`);
}

after(() => browser.close());

test("the tutorial's story ends as it does at the prompt", async (t) => {
  z486xl(["--timing", "fast", "--stop-after", "4s", "--save-state", "cave.state"]);
  const user = await openDebugger(CAVE);
  const { page } = user;
  t.after(user.close);

  await user.press("f", "f");
  await page.fill("#filter", "no_credit 60clk");
  do await user.press("Enter");
  while (!(await page.textContent("#why")).includes("texture_miss: the ROB's head"));
  await user.press("Escape");
  assert.equal(await page.textContent("#stop"), "walker stalls for no_credit");
  const stall = await user.clock();

  const printed = await atPrompt(user, CAVE, "show pipeline", "why", "show cpu");
  assertHolds(printed, `Clock ${stall}: walker stalls`);
  const stages = await page.locator(".box:has(> .state):not(#box-cpu)").all();
  assert.ok(stages.length >= 11);
  for (const box of stages) {
    const [name, level, state, holds] = await box
      .locator("b, .level, .state, .holds")
      .allTextContents();
    assertHolds(printed.replace(/ [#.]{8}/g, ""), `${name} ${state} ${level} ${holds}`);
  }
  const parts = await page.locator(".part").all();
  assert.equal(parts.length, 7);
  for (const part of parts)
    assertHolds(printed, (await part.locator("b, .state").allTextContents()).join(" "));
  assertHolds(printed, (await page.locator("#why h3, #why p").allTextContents()).join(" "));
  assert.equal(await page.getAttribute("#box-walker", "data-link"), "1");
  assert.equal(await page.getAttribute("#box-join", "data-link"), "2");

  const used = (box) => page.locator(`${box} .slots i:not(.slot-empty)`).count();
  const [replays, fills] = [await used("#box-replay"), await used("#box-texture_cache")];
  assert.ok(replays > 0);
  assertHolds(printed, `${replays} to replay, ${fills} of 8 fills`);
  await user.click("#box-texture_cache");
  const line = await page.locator("#inspector .slot-missed").first().getAttribute("title");
  assertHolds(unwrap(await user.say("show fills")), line.replace(":", ""));

  await user.click("#cpu-lanes");
  const lanes = await page.locator("#lanes").boundingBox();
  await page.hover("#lanes", { position: { x: lanes.width / 2, y: lanes.height - 3 } });
  assert.equal(await page.textContent("#tip b"), "x87");

  await user.press("3");
  assertHolds(
    printed,
    (await page.locator(".register").first().textContent()).replace("eax", "eax "),
  );

  await user.press("c", "c", "t", "Shift+T", "Shift+C", "Shift+C");
  assert.equal(await user.clock(), stall);

  await user.press("f", "2");
  await user.click("#picture", { position: { x: 100, y: 100 } });
  const [, x, y] = (await page.textContent("#pixel b")).match(/(\d+),(\d+)/);
  const written = page.locator(".fragment:not(.rejected)").first();
  const history = await user.say(`show pixel ${x},${y}`);
  for (const name of await page.locator(".fragment h3").allTextContents())
    assertHolds(history, name);
  await written.getByText("Instruction").click();
  await page.locator("body[data-tab=code]").waitFor();
  await user.settle();
  assert.match(
    await page.locator(".insn.past .text").last().getAttribute("title"),
    /^voodoo_triangle/,
  );

  const state = await user.say("show state");
  assert.match(state, /crc_state/);
  assertHolds(await atPrompt(user, CAVE), state);
  assert.deepEqual(user.errors, []);
});

test("a trace can be explored before it has run, and its name stays text", async (t) => {
  const name = "<img src=x>.bin.gz";
  copyFileSync(TRACE, join(scratch, name));
  const user = await openDebugger([name], { colorScheme: "dark" });
  const { page } = user;
  t.after(user.close);
  assert.equal(await page.title(), `${name} – z486xl`);

  await user.press("2");
  await user.click(".draw:has-text('triangle 1')");
  assert.equal(await user.say("print triangles"), "1 (0x1)");
  const cost = (await page.textContent(".draw.present .cost")).replace(/\D/g, "");
  assertHolds(unwrap(await user.say("show triangle")), `took ${cost} clocks`);

  await page.selectOption("#heat", "texture_misses");
  await user.settle();
  assert.match(await page.textContent("#heat-scale"), /^Brightest/);

  const before = await user.clock();
  await user.click("#lanes", { position: { x: 200, y: 50 } });
  assert.ok((await user.clock()) < before);
  assertHolds(await page.textContent("#tip"), (await user.clock()).toLocaleString("en-US"));

  await user.press("1");
  await user.click("#box-rob");
  assert.equal(
    await page.locator("#inspector pre").first().textContent(),
    await user.say("show rob"),
  );
  assertHolds(await user.say("<b>"), "<b>");
  assert.equal(await page.locator("#log b").count(), 0);
  assert.deepEqual(user.errors, []);
});

test("a long run shows its progress and can be stopped, and quit ends the program", async (t) => {
  const user = await openDebugger(["--timing", "fast"]);
  const { page } = user;
  t.after(user.close);
  await page.keyboard.press("r");
  await page.locator("#stop.running").waitFor();
  await user.press("Escape");
  assert.equal(await page.textContent("#stop"), "interrupted");
  assert.ok((await user.clock()) > 0);

  await user.click(".fast-note button");
  assert.ok(await page.isVisible("#box-walker"));

  const refused = await fetch(new URL("/api/run", user.address), {
    method: "POST",
    body: '{"line":"quit"}',
  });
  assert.equal(refused.status, 403);
  await page.fill("#line", "quit");
  await page.keyboard.press("Enter");
  await page.locator("#over[open]").waitFor();
  assert.deepEqual(await user.exited, [0, null]);
  assert.deepEqual(user.errors, []);
});
