import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Approval } from "../approval/approval";
import { isWorking } from "../conversation/conversation";
import { Assumptions } from "./assumptions";
import { Checks } from "./checks";
import { Document } from "./document";
import { Figures } from "./figures";
import { Made } from "./made";
import { Question } from "./question";
import { Resolved } from "./resolved";
import { Result } from "./result";
import { toolWords } from "./step_words";
import { Steps } from "./steps";

const SETBACKS = {
    refused: { title: _t("Refused"), icon: "fa-ban", alert: "alert-warning" },
    failed: { title: _t("Not done"), icon: "fa-exclamation-circle", alert: "alert-danger" },
    cancelled: { title: _t("Cancelled"), icon: "fa-stop-circle-o", alert: "alert-secondary" },
};

/** One request, and all that came of it. */
export class Run extends Component {
    static template = "teliti.Run";
    static components = { Approval, Assumptions, Checks, Document, Figures, Made, Question, Resolved, Result, Steps };
    static props = { run: Object, isLast: Boolean };

    setup() {
        this.conversation = useState(this.env.conversation);
    }

    get isWorking() {
        return isWorking(this.props.run);
    }

    /** The Confirm button and other programs call a tool with no request in words. */
    get request() {
        const { tool, text } = this.props.run;
        return tool ? toolWords(tool) : text;
    }

    /** For callers with no screen, the answer repeats the lines and assumptions below its first paragraph. */
    get summary() {
        return this.props.run.answer.split("\n\n")[0];
    }

    get askedFrom() {
        const [record, { resModel, resId }] = [this.props.run.asked_from, this.env.place];
        return record && (record.model !== resModel || record.id !== resId) && _t("Asked from %s", record.name);
    }

    get referTo() {
        return _t("Refer to message %s", this.props.run.number);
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
