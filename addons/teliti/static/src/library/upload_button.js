import { Component, onWillDestroy, useState } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { RPCError } from "@web/core/network/rpc";
import { useService } from "@web/core/utils/hooks";
import { FileUploader } from "@web/views/fields/file_handler";

export const POLL_MS = 1500;

export function isUnfinished(state) {
    return state === "queued" || state === "indexing";
}

/** Uploads private documents, and says when each is ready, or why it could not be read. */
export class UploadButton extends Component {
    static template = "teliti.UploadButton";
    static components = { FileUploader };
    static props = { label: { type: String, optional: true }, onUploaded: { type: Function, optional: true } };

    setup() {
        this.orm = useService("orm");
        this.notification = useService("notification");
        this.state = useState({ reading: 0 });
        this.timers = [];
        onWillDestroy(() => this.timers.forEach((timer) => browser.clearTimeout(timer)));
    }

    async upload({ name, data }) {
        let id;
        this.state.reading++;
        try {
            [id] = await this.orm.create("teliti.document", [{ file: data, file_name: name }]);
        } catch (error) {
            this.state.reading--;
            if (!(error instanceof RPCError && error.exceptionName === "odoo.exceptions.UserError")) {
                throw error;
            }
            return this.fail(name, error.data.message);
        }
        this.props.onUploaded?.();
        this.watch(id, name);
    }

    async watch(id, name) {
        const [document] = await this.orm.silent.searchRead("teliti.document", [["id", "=", id]], ["state", "reason"]);
        if (isUnfinished(document?.state)) {
            this.timers.push(browser.setTimeout(() => this.watch(id, name), POLL_MS));
            return;
        }
        this.state.reading--;
        if (document?.state === "ready") {
            this.notification.add(_t("%s is ready. Only you can see it, until you share it.", name), { type: "success" });
        } else if (document) {
            const { reason } = await this.orm.call("teliti.document", "fields_get", [["reason"], ["selection"]]);
            this.fail(name, Object.fromEntries(reason.selection)[document.reason]);
        }
    }

    fail(name, reason) {
        this.notification.add(`${name}: ${reason}`, { type: "danger", sticky: true });
    }
}
