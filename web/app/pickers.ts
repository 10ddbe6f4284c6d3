import { html, type TemplateResult } from "lit";
import { fromFile, fromPickedFolder, type Source } from "./sources.ts";

function picker(label: string, take: (files: File[]) => void, { folder = false, multiple = false, look = "" }): TemplateResult {
  const picked = (event: Event) => {
    const input = event.target as HTMLInputElement;
    take([...(input.files ?? [])]);
    input.value = ""; // or choosing the same file again would do nothing
  };
  const ask = (event: Event) => {
    ((event.target as Element).nextElementSibling as HTMLInputElement).click();
  };
  return html`<button type="button" class=${look} @click=${ask}>${label}</button>
    <input type="file" hidden ?multiple=${multiple} ?webkitdirectory=${folder} @change=${picked} />`;
}

export function pickers(take: (sources: Source[]) => void, multiple: boolean): TemplateResult {
  return html`${picker("Choose a file", (files) => { take(files.map(fromFile)); }, { multiple, look: "primary" })}
    ${picker("Choose a folder", (files) => { take(fromPickedFolder(files)); }, { folder: true })}`;
}
