// Starts `z486xl debug --web`, and opens its page in headless Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

const SKIPPED = 77;
const TIMEOUT_MS = 90_000;

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
const playwright = await import("playwright-core").catch(() => undefined);
if (!executablePath || !playwright) {
  console.log("skipped: needs chromium, and `npm ci` in the source folder");
  process.exit(SKIPPED);
}

export const scratch = mkdtempSync(join(tmpdir(), "z486xl-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** The user's own settings are out of sight. */
export const surroundings = {
  cwd: scratch,
  env: { PATH: process.env.PATH, HOME: scratch },
};

export const browser = await playwright.chromium.launch({
  executablePath,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});

export async function openDebugger(args, options = {}) {
  const program = spawn(process.env.Z486XL, ["debug", "--headless", "--web", "0", ...args], {
    ...surroundings,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => program.kill());
  const exited = once(program, "exit");
  const [line] = await Promise.race([once(createInterface(program.stdout), "line"), exited]);
  const [address] = line.match(/http:\S+/);

  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  const errors = [];
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(address);

  /** Waits until every command is done and every view is up to date. */
  const settle = () => page.locator("body[aria-busy=false]").waitFor();
  await settle();
  return {
    page,
    address,
    errors,
    exited,
    settle,
    clock: async () => Number((await page.inputValue("#clock")).replaceAll(",", "")),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
      await settle();
    },
    async click(selector, how) {
      await page.click(selector, how);
      await settle();
    },
    /** Types a command in the console, and returns what it printed. */
    async say(command) {
      await page.fill("#line", command);
      await this.press("Enter");
      await this.press("Escape");
      return page.locator("#log pre").last().textContent();
    },
    async close() {
      await page.close();
      program.kill();
      await exited;
    },
  };
}
