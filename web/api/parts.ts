/** An archive, or one file of a folder. */
export type Part = Blob | Uint8Array<ArrayBuffer>;

/** The buffers that can be handed to another thread without a copy. */
export const transferable = (parts: Part[]): ArrayBuffer[] => parts.flatMap((part) => (part instanceof Blob ? [] : [part.buffer]));

export type ReadFailure = "out_of_memory" | "unreadable";

export async function readParts(parts: Part[]): Promise<Uint8Array<ArrayBuffer>[] | ReadFailure> {
  const atOnce = 64;
  const read = async (part: Part) => (part instanceof Blob ? new Uint8Array(await part.arrayBuffer()) : part);
  const buffers: Uint8Array<ArrayBuffer>[] = [];
  try {
    for (let from = 0; from < parts.length; from += atOnce) buffers.push(...(await Promise.all(parts.slice(from, from + atOnce).map(read))));
  } catch (cause) {
    return cause instanceof RangeError ? "out_of_memory" : "unreadable";
  }
  return buffers;
}
