import { browser } from "@web/core/browser/browser";
import { RPCError } from "@web/core/network/rpc";
import { explain, POLL_WAITING_MS, POLL_WORKING_MS, Watched } from "./watched";

const PAGE = 30;
const SOON_MS = 300;

/** The user's conversations, or those that have the words of a search. */
export class List extends Watched {
    constructor(assistant) {
        super(assistant);
        this.words = "";
        this.limit = PAGE;
        /** Null until it has been read. `words` are those that the rows were found by. */
        this.found = null;
        this.error = "";
    }

    get rows() {
        return this.found?.rows || [];
    }

    get pollDelay() {
        const has = (status) => this.viewers && this.rows.some((row) => row.status === status);
        return has("working") ? POLL_WORKING_MS : has("needs_approval") && POLL_WAITING_MS;
    }

    search(words) {
        Object.assign(this, { words, limit: PAGE });
        this.refreshSoon();
    }

    showMore() {
        this.limit += PAGE;
        return this.refresh();
    }

    /** Keys and steps come in bursts. */
    refreshSoon() {
        if (this.viewers) {
            this.sync.soon ||= browser.setTimeout(() => {
                this.sync.soon = 0;
                this.refresh();
            }, SOON_MS);
        }
    }

    async read() {
        const { words, limit } = this;
        try {
            this.found = { ...(await this.call("teliti.conversation", "read_list", [words, limit])), words };
            this.error = "";
        } catch (error) {
            this.error = explain(error);
            if (!(error instanceof RPCError)) {
                throw error;
            }
        }
    }

    /** Returns what went wrong, if anything. */
    async remove(id) {
        try {
            await this.call("teliti.conversation", "remove", [[id]]);
        } catch (error) {
            return explain(error);
        }
        this.assistant.onRemoved(id);
        await this.refresh();
    }
}
