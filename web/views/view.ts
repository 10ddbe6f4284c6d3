import { LitElement } from "lit";

/** Renders into the light DOM, so that one style sheet serves a whole page or a whole preview. */
export class View extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** The value of the form control that an event came from. */
export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

/** A submit handler. No form here ever navigates, as that would put its fields in a URL. */
export function onSubmit(handle: (field: (name: string) => string) => unknown): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const data = new FormData(event.target as HTMLFormElement);
    handle((name) => {
      const value = data.get(name);
      return typeof value === "string" ? value : "";
    });
  };
}
