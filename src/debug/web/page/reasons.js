// Each state of a stage has one colour throughout the page, and a line that explains it.

/** @type {Record<string, [color: string, meaning: string]>} */
const REASONS = {
  idle: ["#8a93a6", "It has nothing to do"],
  halted: ["#8a93a6", "HLT waits for an interrupt"],
  working: ["#3fb592", "It does its work"],
  executing: ["#3fb592", "It does its work"],
  latency: ["#3fb592", "What it needs is on its way, through stages of fixed length"],

  fifo_full: ["#7c83f7", "A write finds no room in the FIFO"],
  command_full: ["#6c9bd8", "It waits for the command register"],
  pipeline_busy: ["#4f8ff0", "It waits for earlier work to finish"],
  swap_pending: ["#a08bc7", "It waits for the retrace that completes a swap"],
  write_drain: ["#b98a5a", "A command's last writes are leaving"],
  no_credit: ["#e3a918", "As many pixels are in flight as may be"],
  issue_full: ["#c9b037", "The last pixel is stuck in the issue register"],
  pixel_drain: ["#b5a26a", "The walk is over, but pixels are still in flight"],
  rob_full: ["#d07be0", "The reorder buffer is full"],
  join_wait: ["#38a9d6", "The join has not taken the last answer"],
  texture_miss: ["#f0568f", "Texels are being fetched from the DDR"],
  color_miss: ["#c765e8", "Stored colours are being fetched from the DDR"],
  aux_miss: ["#f07f3c", "Stored depths are being fetched from the DDR"],
  reads_full: ["#e5484d", "The DDR has as many reads in flight as it takes"],
  write_backpressure: ["#d1604a", "The DDR's write queue is full, or a combiner is"],

  fetch: ["#38a9d6", "It waits for an instruction's bytes"],
  decode: ["#6c9bd8", "It waits for the decoder"],
  interlock: ["#b5a26a", "It waits for the instruction before"],
  branch: ["#e3a918", "The prefetch queue refills after a jump"],
  l1_miss: ["#f07f3c", "A line comes from the L2"],
  l2_miss: ["#e5484d", "A line comes from the DDR"],
  tlb: ["#d07be0", "The page tables are being walked"],
  store_queue: ["#b98a5a", "The store queue is full, or must empty"],
  full: ["#b98a5a", "The store queue has no room"],
  decoded: ["#8a93a6", "It has decoded its instruction, which waits for D2"],
  waiting: ["#8a93a6", "Its instruction waits to issue"],
  x87: ["#a08bc7", "It waits for the x87"],
  io: ["#c765e8", "It waits for a port"],
  vga: ["#f0568f", "It waits for the VGA's memory"],
  voodoo_fifo: ["#7c83f7", "A write waits for room in the Voodoo's FIFO"],
  voodoo_read: ["#4f8ff0", "It waits for the Voodoo's answer"],
};

/** Other states, such as `fastfill`, are kinds of work. @param {string} reason */
export const colorOf = (reason) => (REASONS[reason] ?? REASONS.working)[0];

/** @param {string} reason */
export const meaningOf = (reason) => REASONS[reason]?.[1] ?? "";

/** @template {HTMLElement} Part @param {Part} part @param {string} reason */
export function tinted(part, reason) {
  part.style.setProperty("--tint", colorOf(reason));
  return part;
}
