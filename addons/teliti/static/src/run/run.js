import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Approval } from "../approval/approval";
import { isWorking } from "../conversation/conversation";
import { Assumptions } from "./assumptions";
import { Checks } from "./checks";
import { Document } from "./document";
import { Figures } from "./figures";
import { Question } from "./question";
import { Steps } from "./steps";

const SETBACKS = {
    refused: { title: _t("Declined"), icon: "fa-ban", alert: "alert-warning" },
    failed: { title: _t("Not done"), icon: "fa-exclamation-circle", alert: "alert-danger" },
    cancelled: { title: _t("Cancelled"), icon: "fa-stop-circle-o", alert: "alert-secondary" },
};

/** One request, and all that came of it. */
export class Run extends Component {
    static template = "teliti.Run";
    static components = { Approval, Assumptions, Checks, Document, Figures, Question, Steps };
    static props = { run: Object, isLast: Boolean };

    setup() {
        this.conversation = useState(this.env.conversation);
    }

    get isWorking() {
        return isWorking(this.props.run);
    }

    get setback() {
        return SETBACKS[this.props.run.state];
    }

    get canCancel() {
        return this.isWorking || ["needs_input", "needs_approval"].includes(this.props.run.state);
    }

    /** The button goes away with the run, so the focus moves on rather than being lost. */
    cancel() {
        this.env.services["teliti.assistant"].takeFocus = true;
        return this.conversation.cancel(this.props.run);
    }
}
