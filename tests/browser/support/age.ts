import { generateKeyPairSync } from "node:crypto";

const ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const GENERATOR = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];

/** As BIP 173 defines it. */
function bech32(prefix: string, bytes: Buffer): string {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const words = (bits.match(/.{1,5}/g) ?? []).map((word) => parseInt(word.padEnd(5, "0"), 2));
  const letters = [...Buffer.from(prefix)];
  const sum = 1 ^ [...letters.map((code) => code >> 5), 0, ...letters.map((code) => code & 31), ...words, 0, 0, 0, 0, 0, 0]
    .reduce((check, word) => GENERATOR.reduce((next, term, i) => ((check >> (25 + i)) & 1 ? next ^ term : next), ((check & 0x1ffffff) << 5) ^ word), 1);
  return `${prefix}1${[...words, ...[25, 20, 15, 10, 5, 0].map((shift) => (sum >> shift) & 31)].map((word) => ALPHABET[word]).join("")}`;
}

export function newAgeKey(): { recipient: string; identity: string } {
  const { x = "", d = "" } = generateKeyPairSync("x25519").privateKey.export({ format: "jwk" });
  return { recipient: bech32("age", Buffer.from(x, "base64url")), identity: bech32("age-secret-key-", Buffer.from(d, "base64url")).toUpperCase() };
}
