import { markRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { Conversation } from "./conversation";
import { Kept } from "./kept";
import { Watched } from "./watched";

/** The page, or the panel beside one record. It shows the user's choice, or else their latest conversation there. */
export class Place extends Watched {
    constructor(assistant, key, resModel, resId) {
        super(assistant);
        Object.assign(this, { key, resModel, resId });
        this.blank = new Conversation(assistant, false, key);
        this.kept = markRaw(new Kept(browser.sessionStorage, `place.${key}`));
        /** `{ id, after }`: a conversation, or false for a new one, and the latest run when it was chosen. */
        this.choice = this.kept.read();
        this.latestRun = this.choice?.after || 0;
        this.shown = this.choice && this.withId(this.choice.id);
    }

    /** Null until it is known which to show. */
    get conversation() {
        return this.shown?.gone ? this.blank : this.shown;
    }

    withId(id) {
        return id ? this.assistant.conversation(id) : this.blank;
    }

    choose(id) {
        this.shown = this.withId(id);
        this.choice = { id, after: Math.max(this.latestRun, this.shown.runs.at(-1)?.id || 0) };
        this.kept.write(this.choice);
    }

    /** The blank conversation becomes the real one, with whatever has been typed since. */
    onSent(conversation, id) {
        const isShown = this.conversation.serial === conversation.serial;
        if (!conversation.id && this.assistant.adopt(conversation, id)) {
            this.blank = new Conversation(this.assistant, false, this.key);
        }
        if (isShown) {
            this.choose(id);
        }
    }

    /** What the Confirm button or a routine did to the record comes before an earlier choice. */
    async read() {
        if (this.choice && !this.resModel) {
            return;
        }
        const latest = await this.call("teliti.conversation", "latest_about", [this.resModel, this.resId]);
        this.latestRun = latest.run_id || 0;
        if (this.choice && (latest.in_words || this.latestRun <= this.choice.after)) {
            return;
        }
        if (!this.choice && (this.conversation || this.blank).draft.text) {
            this.choose(this.conversation?.id || false);
        } else if (this.choice || !this.resModel) {
            this.choose(latest.id);
        } else {
            this.shown = this.withId(latest.id);
        }
    }
}
