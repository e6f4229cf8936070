import { ask } from "./session.js";

const HEADER_BYTES = 8;

/** @param {string} which a name that the command `picture` takes, or "monitor" */
export async function loadPicture(which) {
  const data = await ask("picture", { which });
  const [width, height] = new Uint32Array(data, 0, 2);
  if (!width || !height) return new ImageData(1, 1);
  return new ImageData(new Uint8ClampedArray(data, HEADER_BYTES), width, height);
}
