// The types of "unbale/preview". They are written out because the element's own would need Lit installed.
import type { Limits, Summary } from "./api/index.js";

export declare class UnbalePreview extends HTMLElement {
  src?: string;
  /** Comes before `src`. */
  file?: Blob;
  /** Bytes with another hash are refused. */
  sha256?: string;
  /** The output of `unbale inspect --json`, as text or parsed. With it, nothing loads until the visitor asks. */
  summary?: string | Summary;
  limits?: Limits;
}

declare global {
  interface HTMLElementTagNameMap {
    "unbale-preview": UnbalePreview;
  }
}
