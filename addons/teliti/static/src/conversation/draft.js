import { markRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { Kept } from "./kept";

export const EMPTY = { text: "", answer: "", key: "" };

/** What is half typed: a request, and the answer to a question. `key` makes a repeated send the same request. */
export class Draft {
    constructor(name) {
        this.kept = markRaw(new Kept(browser.localStorage, `draft.${name}`));
        Object.assign(this, EMPTY, this.kept.read());
    }

    update(values) {
        const { text, answer, key } = Object.assign(this, values);
        this.kept.write((text || answer) && { text, answer, key });
    }

    moveTo(name) {
        this.kept.write(null);
        this.kept = markRaw(new Kept(browser.localStorage, `draft.${name}`));
        this.update({});
    }
}
