// Saves what the page exports.

/**
 * @param {string} name
 * @param {Blob} content
 */
function save(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {typeof planfront.download} */
export function download(name, type, text) {
  const mark = type === "text/csv" ? "\ufeff" : ""; // without it, Excel does not take the file for UTF-8
  save(name, new Blob([mark, text], { type }));
}

/** Browsers refuse a canvas with a longer side. */
const longestSide = 16_000;

/** @type {typeof planfront.downloadPNG} */
export async function downloadPNG(name, svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(2, longestSide / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(name, await canvas.convertToBlob());
}
