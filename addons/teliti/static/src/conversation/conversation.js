import { markRaw } from "@odoo/owl";
import { Mutex } from "@web/core/utils/concurrency";
import { uuid } from "@web/core/utils/strings";
import { Draft } from "./draft";
import { explain, POLL_WAITING_MS, POLL_WORKING_MS, Watched } from "./watched";

// As many messages as the server sends at once.
export const PAGE = 20;

export function isWorking(run) {
    return run.state === "queued" || run.state === "running";
}

/** The messages that have been read so far, which may have gaps. It has no id until its first request is sent. */
export class Conversation extends Watched {
    constructor(assistant, id, draftName = id) {
        super(assistant);
        this.id = id;
        /** Tells conversations apart on screen, and stays the same when a new one gets its id. */
        this.serial = uuid();
        this.draft = new Draft(draftName);
        this.runs = [];
        this.loaded = !id;
        /** Removed, or in a company that is not selected. */
        this.gone = false;
        this.busy = false;
        this.error = "";
        /** The number of the message that the thread is to scroll to. */
        this.target = null;
        /** Reads take turns, so that an older reply never overwrites a newer one. */
        this.turns = markRaw(new Mutex());
    }

    get isWorking() {
        return this.runs.some(isWorking);
    }

    get canSend() {
        return this.loaded && !this.busy && !this.isWorking && Boolean(this.draft.text.trim());
    }

    get pollDelay() {
        const waiting = this.viewers && this.runs.some((run) => run.state === "needs_approval");
        return this.isWorking ? POLL_WORKING_MS : waiting && POLL_WAITING_MS;
    }

    type(text) {
        this.error = "";
        this.draft.update({ text, key: uuid() });
    }

    mention(number) {
        this.type(`${this.draft.text.replace(/\S$/, "$& ")}@${number} `);
        this.assistant.takeFocus = true;
    }

    /** @param {() => Promise<boolean>} save saves the form, so that Teliti reads what the user sees */
    async send(place, save) {
        if (!this.canSend) {
            return;
        }
        const { text, key } = this.draft;
        await this.act(async () => {
            if (!(await save())) {
                return;
            }
            const about = { res_model: place.resModel, res_id: place.resId, conversation_id: this.id };
            const runId = await this.call("teliti.run", "ask", [text.trim()], { ...about, key });
            const [{ conversation_id }] = await this.call("teliti.run", "read", [[runId], ["conversation_id"]]);
            if (this.draft.key === key) {
                this.draft.update({ text: "", key: "" });
            }
            place.onSent(this, conversation_id[0]);
        });
        if (this.gone && this.error) {
            // It was removed elsewhere, and a new one has taken its place on screen.
            place.blank.type(text);
            place.blank.error = this.error;
        }
    }

    reply(run, answer, save) {
        return this.act(async () => {
            if (await save()) {
                await this.call("teliti.run", "reply", [[run.id], answer]);
                this.draft.update({ answer: "" });
            }
        }, run);
    }

    cancel(run) {
        return this.act(() => this.call("teliti.run", "cancel", [[run.id]]), run);
    }

    /** One action at a time, on `run` if any. What the server declines is shown in place, and the user's text stays. */
    async act(action, run) {
        if (this.busy) {
            return;
        }
        Object.assign(this, { busy: true, error: "" });
        try {
            await action();
            await (run && this.reread(run));
        } catch (error) {
            this.error = explain(error);
        } finally {
            this.assistant.list.refreshSoon();
            await this.refresh();
            this.busy = false;
        }
    }

    async goTo(number) {
        if (!this.loaded) {
            await this.refresh();
        }
        if (!this.runs.some((run) => run.number === number)) {
            await this.showUpTo(number + PAGE / 2);
        }
        this.target = number;
    }

    showUpTo(number) {
        return this.load(0, number).catch((error) => (this.error = explain(error)));
    }

    /** The latest page is read anyway, but this run may be an earlier one. */
    reread({ number }) {
        return this.load(number, number);
    }

    /** Work changes only its own run until it ends. Then a document in an earlier one may have been posted. */
    async read() {
        for (const run of this.runs.filter(isWorking)) {
            await this.reread(run);
        }
        if (this.id && !this.isWorking) {
            await this.load(0, 0);
        }
    }

    async load(first, last) {
        const page = await this.turns.exec(() =>
            this.call("teliti.conversation", "read_messages", [[this.id], first, last])
        );
        if (!page) {
            return this.assistant.forget(this.id);
        }
        const known = new Map(this.runs.map((run) => [run.id, run]));
        const isNews = (run) => known.get(run.id)?.state !== run.state && (known.has(run.id) || (this.loaded && !last));
        const settled = page.runs.filter((run) => !isWorking(run) && isNews(run));
        page.runs.forEach((run) => known.set(run.id, run));
        Object.assign(this, { runs: [...known.values()].sort((a, b) => a.id - b.id), loaded: true });
        settled.forEach((run) => this.assistant.bus.trigger("settled", run));
        if (page.unread && this.viewers && !last) {
            await this.call("teliti.conversation", "mark_seen", [[this.id], page.unread]);
            this.assistant.list.refreshSoon();
        }
    }
}
