// Files on their way to Python, and from it.

// Jupyter drops its connection on a message of over 10 MB.
const PIECE_BYTES = 3 * 2 ** 20;

/** @typedef {{name: string, data: string}} SentFile with its data in base 64 */
/** @typedef {{name: string, upload: string}} Upload whose data has gone ahead, under that key */
/**
 * @param {Blob} data
 * @returns {Promise<string>}
 */
function inBase64(data) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.readAsDataURL(data);
  });
}

/**
 * @param {string} name
 * @param {Blob} data
 * @param {{send: (message: object) => void}} model
 * @returns {Promise<Upload>}
 */
export async function upload(name, data, model) {
  const key = String(Math.random());
  for (let start = 0; start < data.size; start += PIECE_BYTES) {
    model.send({ upload: key, piece: await inBase64(data.slice(start, start + PIECE_BYTES)) });
  }
  return { name, upload: key };
}

/** @param {SentFile} file */
export function download({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
