import type { ReactiveController, ReactiveControllerHost } from "lit";

/** A card that is only scrolled past loads nothing. */
const DWELL_MS = 120;

/** Tells an element when it has come near the viewport, and when it has left. */
export class Nearness implements ReactiveController {
  near = false;
  readonly #observer: IntersectionObserver;
  #dwelling?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: ReactiveControllerHost & Element, private readonly onLeave: () => void) {
    host.addController(this);
    this.#observer = new IntersectionObserver((entries) => {
      clearTimeout(this.#dwelling);
      if (entries.at(-1)?.isIntersecting) this.#dwelling = setTimeout(this.#arrive, DWELL_MS);
      else this.#leave();
    }, { rootMargin: "200px" });
  }

  hostConnected(): void {
    this.#observer.observe(this.host);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
    clearTimeout(this.#dwelling);
    this.#leave();
  }

  readonly #arrive = () => {
    this.near = true;
    this.host.requestUpdate();
  };

  #leave(): void {
    this.near = false;
    this.onLeave();
  }
}
