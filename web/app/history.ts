import { NO_CHANGES, type Changes } from "../views/changes.ts";

/** The user's changes, with undo and redo. */
export class History {
  present = NO_CHANGES;
  #past: Changes[] = [];
  #future: Changes[] = [];
  #saved = NO_CHANGES;
  #typing?: string;

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  get unsaved(): boolean {
    return this.present !== this.#saved && this.present !== NO_CHANGES;
  }

  change(change: Partial<Changes>, typing?: string): void {
    if (!typing || typing !== this.#typing) this.#past.push(this.present);
    this.present = { ...this.present, ...change };
    this.#future = [];
    this.#typing = typing;
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  /** Takes the changes that were saved, as more may have been made since. */
  markSaved(changes: Changes): void {
    this.#saved = changes;
    this.#typing = undefined;
  }

  #move(from: Changes[], to: Changes[]): void {
    const next = from.pop();
    if (!next) return;
    to.push(this.present);
    this.present = next;
    this.#typing = undefined;
  }
}
