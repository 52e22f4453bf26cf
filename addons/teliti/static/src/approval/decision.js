import { Component, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { RejectDialog } from "./reject_dialog";

/** Approve and Reject: for `approvalId` on a document's form, or else for the approval whose form this is. */
export class Decision extends Component {
    static template = "teliti.Decision";
    static props = {
        record: Object,
        approvalId: { type: Number, optional: true },
        readonly: { type: Boolean, optional: true },
    };

    setup() {
        this.action = useService("action");
        this.dialog = useService("dialog");
        this.orm = useService("orm");
        this.state = useState({ busy: false });
    }

    /** The approval is for the saved draft, and unsaved edits would show the approver other figures. */
    get disabled() {
        return this.state.busy || this.props.record.dirty;
    }

    reject() {
        this.dialog.add(RejectDialog, { reject: (reason) => this.decide("action_reject", { reason }) });
    }

    async decide(method, options = {}) {
        const { record, approvalId = record.resId } = this.props;
        if (this.state.busy) {
            return;
        }
        this.state.busy = true;
        try {
            if (!(await record.isDirty())) {
                const action = await this.orm.call("teliti.approval", method, [[approvalId]], options);
                await (action?.type ? this.action.doAction(action) : record.model.load());
            }
        } finally {
            this.state.busy = false;
        }
    }
}

registry.category("view_widgets").add("teliti_decision", { component: Decision });
