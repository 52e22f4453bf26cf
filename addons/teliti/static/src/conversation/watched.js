import { markRaw, useEffect } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";

// The bus only hints that something changed, and a proxy may drop its websocket, so work is polled too.
export const POLL_WORKING_MS = 1000;
export const POLL_WAITING_MS = 15000;
const USER_ERRORS = ["UserError", "ValidationError", "AccessError", "MissingError"];

/** What the server holds and a screen shows. A subclass has `read()`, and `pollDelay` if it is to be polled. */
export class Watched {
    constructor(assistant) {
        this.assistant = assistant;
        this.viewers = 0;
        this.offline = false;
        this.sync = markRaw({ timer: 0, reading: null, again: false });
    }

    call(model, method, args, options) {
        return this.assistant.orm.silent.call(model, method, args, options);
    }

    /** Calls that arrive during a read share one more read, so a burst of steps costs two requests. */
    refresh() {
        this.sync.again = true;
        this.sync.reading ??= (async () => {
            try {
                while (this.sync.again) {
                    this.sync.again = false;
                    await this.read();
                    this.offline = false;
                }
            } catch (error) {
                this.offline = error instanceof ConnectionLostError;
                if (!this.offline) {
                    throw error;
                }
            } finally {
                this.sync.reading = null;
                this.schedulePoll();
            }
        })();
        return this.sync.reading;
    }

    schedulePoll() {
        browser.clearTimeout(this.sync.timer);
        const delay = this.offline && this.viewers ? POLL_WORKING_MS : this.pollDelay;
        if (delay) {
            this.sync.timer = browser.setTimeout(() => this.refresh(), delay);
        }
    }
}

/** Keeps it up to date for as long as the component shows it. `get` may return nothing. */
export function useWatched(get) {
    useEffect(
        (watched) => {
            if (watched) {
                watched.viewers++;
                watched.refresh();
                return () => watched.viewers--;
            }
        },
        () => [get()]
    );
}

/** The words for an error that the user can do something about. Any other is thrown on. */
export function explain(error) {
    if (error instanceof ConnectionLostError) {
        return _t("Odoo cannot be reached. Try again: nothing will be done twice.");
    }
    if (error instanceof RPCError && USER_ERRORS.includes(error.exceptionName?.split(".").pop())) {
        return error.data.message;
    }
    throw error;
}
