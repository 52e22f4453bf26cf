import { toolWords } from "../run/step_words";
import { explain } from "./watched";

// "@" also gives a unit price, as in "3 sak @250rb", so digits beside letters ask for nothing.
const TYPED = /(?<=^|[\s(])@(\d{0,9}|\p{L}{1,40})$/u;

/** The messages on offer while the user types `@`, and then a number or a word. */
export class Mentions {
    constructor(conversation) {
        this.conversation = conversation;
        this.close();
    }

    close() {
        Object.assign(this, { typed: null, offers: [], index: -1 });
    }

    /** After a number no offer is selected, so that Enter sends what is already a whole reference. */
    async offer(beforeCaret) {
        const { conversation } = this;
        const typed = TYPED.exec(beforeCaret)?.[1];
        if (typed === undefined || !conversation.id) {
            return this.close();
        }
        Object.assign(this, { typed, offers: [], index: -1 });
        let found = [];
        try {
            found = await conversation.call("teliti.conversation", "find_messages", [[conversation.id], typed]);
        } catch (error) {
            conversation.error = explain(error);
        }
        if (this.typed === typed) {
            this.offers = found.map(({ number, text, tool }) => ({ number, text: tool ? toolWords(tool) : text }));
            this.index = /\d/.test(typed) ? -1 : 0;
        }
    }

    move(step) {
        const { length } = this.offers;
        this.index = (Math.max(this.index, step > 0 ? -1 : 0) + step + length) % length;
    }

    /** The text before the caret, with the offer in place of what was typed for it. */
    take({ number }, beforeCaret) {
        this.close();
        return beforeCaret.replace(TYPED, `@${number} `);
    }
}
