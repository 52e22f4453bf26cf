import { markRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { user } from "@web/core/user";
import { uuid } from "@web/core/utils/strings";
import { session } from "@web/session";

// The bus only hints that something changed, and a proxy may drop its websocket, so a run is polled too.
const POLL_WORKING_MS = 1000;
const POLL_WAITING_MS = 15000;
const USER_ERRORS = ["UserError", "ValidationError", "AccessError", "MissingError"];

export function isWorking(run) {
    return run.state === "queued" || run.state === "running";
}

/** The user's latest conversation about one record, or about none. The server holds all but what is half typed. */
export class Conversation {
    constructor(assistant, key, resModel, resId) {
        Object.assign(this, { assistant, key, resModel, resId });
        this.id = false;
        this.runs = [];
        this.loaded = false;
        this.offline = false;
        this.busy = false;
        this.error = "";
        this.viewers = 0;
        this.storageKey = `teliti.${session.db}.${user.userId}.${key}`;
        /** `after` is the last run before "New conversation". `key` makes a repeated send the same request. */
        this.draft = { text: "", answer: "", key: "", after: 0, ...this.readDraft() };
        this.sync = markRaw({ timer: 0, reading: null, again: false });
    }

    get isWorking() {
        return this.runs.some(isWorking);
    }

    get canSend() {
        return this.loaded && !this.busy && !this.isWorking && Boolean(this.draft.text.trim());
    }

    readDraft() {
        try {
            return JSON.parse(browser.localStorage.getItem(this.storageKey));
        } catch {
            return null;
        }
    }

    updateDraft(values) {
        Object.assign(this.draft, values);
        if (this.draft.text || this.draft.answer || this.draft.after) {
            browser.localStorage.setItem(this.storageKey, JSON.stringify(this.draft));
        } else {
            browser.localStorage.removeItem(this.storageKey);
        }
    }

    type(text) {
        this.error = "";
        this.updateDraft({ text, key: uuid() });
    }

    /** @param {() => Promise<boolean>} save saves the form, so that Teliti reads what the user sees */
    async send(save) {
        if (!this.canSend) {
            return;
        }
        const { text, key } = this.draft;
        await this.act(async () => {
            if (!(await save())) {
                return;
            }
            const about = { res_model: this.resModel, res_id: this.resId, conversation_id: this.id };
            await this.assistant.orm.silent.call("teliti.run", "ask", [text.trim()], { ...about, key });
            if (this.draft.key === key) {
                this.updateDraft({ text: "", key: "" });
            }
        });
    }

    reply(run, answer, save) {
        return this.act(async () => {
            if (await save()) {
                await this.assistant.orm.silent.call("teliti.run", "reply", [[run.id], answer]);
                this.updateDraft({ answer: "" });
            }
        });
    }

    cancel(run) {
        return this.act(() => this.assistant.orm.silent.call("teliti.run", "cancel", [[run.id]]));
    }

    restart() {
        return this.act(() => this.updateDraft({ after: Math.max(...this.runs.map((run) => run.id)), answer: "" }));
    }

    /** One action at a time. What the server declines is shown in place, and the user's text stays. */
    async act(action) {
        if (this.busy) {
            return;
        }
        Object.assign(this, { busy: true, error: "" });
        try {
            await action();
        } catch (error) {
            this.error = explain(error);
        } finally {
            await this.refresh();
            this.busy = false;
        }
    }

    /** Calls that arrive during a read share one more read, so a burst of steps costs two requests. */
    refresh() {
        this.sync.again = true;
        this.sync.reading ??= (async () => {
            try {
                while (this.sync.again) {
                    this.sync.again = false;
                    await this.read();
                }
            } finally {
                this.sync.reading = null;
                this.schedulePoll();
            }
        })();
        return this.sync.reading;
    }

    async read() {
        const args = [this.resModel, this.resId, this.draft.after];
        let latest;
        try {
            latest = await this.assistant.orm.silent.call("teliti.run", "read_conversation", args);
        } catch (error) {
            this.offline = error instanceof ConnectionLostError;
            if (this.offline) {
                return;
            }
            throw error;
        }
        const before = new Map(this.runs.map((run) => [run.id, run.state]));
        const settled = latest.runs.filter((run) => this.loaded && !isWorking(run) && before.get(run.id) !== run.state);
        Object.assign(this, latest, { loaded: true, offline: false });
        settled.forEach((run) => this.assistant.bus.trigger("settled", run));
    }

    schedulePoll() {
        browser.clearTimeout(this.sync.timer);
        const waiting = this.runs.some((run) => run.state === "needs_approval");
        if (this.isWorking || (this.viewers && (waiting || this.offline))) {
            const delay = this.isWorking || this.offline ? POLL_WORKING_MS : POLL_WAITING_MS;
            this.sync.timer = browser.setTimeout(() => this.refresh(), delay);
        }
    }
}

function explain(error) {
    if (error instanceof ConnectionLostError) {
        return _t("Odoo cannot be reached. Try again: nothing will be done twice.");
    }
    if (error instanceof RPCError && USER_ERRORS.includes(error.exceptionName?.split(".").pop())) {
        return error.data.message;
    }
    throw error;
}
