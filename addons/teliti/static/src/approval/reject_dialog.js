import { Component, useState } from "@odoo/owl";
import { Dialog } from "@web/core/dialog/dialog";
import { useAutofocus } from "@web/core/utils/hooks";

export class RejectDialog extends Component {
    static template = "teliti.RejectDialog";
    static components = { Dialog };
    static props = { reject: Function, close: Function };

    setup() {
        this.state = useState({ reason: "" });
        useAutofocus();
    }

    async confirm() {
        await this.props.reject(this.state.reason.trim());
        this.props.close();
    }
}
