import { Component, onWillUnmount, useRef, useState } from "@odoo/owl";
import { ConfirmationDialog } from "@web/core/confirmation_dialog/confirmation_dialog";
import { deserializeDateTime, today, toLocaleDateString } from "@web/core/l10n/dates";
import { _t } from "@web/core/l10n/translation";
import { highlightText } from "@web/core/utils/html";
import { useAutofocus, useService } from "@web/core/utils/hooks";

const STATUSES = {
    working: { word: _t("Working…"), icon: "fa-circle-o-notch fa-spin", tone: "text-muted" },
    unread: { word: _t("New answer"), icon: "fa-circle", tone: "text-primary fw-bold" },
    needs_input: { word: _t("Needs your answer"), icon: "fa-question-circle", tone: "text-warning" },
    needs_approval: { word: _t("Waiting for approval"), icon: "fa-clock-o", tone: "text-warning" },
};

/** The list: search, reopen and remove. */
export class Conversations extends Component {
    static template = "teliti.Conversations";
    static props = { place: Object, onChosen: Function, autofocus: { type: Boolean, optional: true } };

    setup() {
        this.dialog = useService("dialog");
        this.notification = useService("notification");
        this.place = useState(this.props.place);
        this.list = useState(this.props.place.assistant.list);
        this.input = this.props.autofocus ? useAutofocus({ refName: "search" }) : useRef("search");
        onWillUnmount(() => this.list.search(""));
    }

    /** The answer on screen is being marked as seen. */
    status({ id, status }) {
        const { conversation } = this.place;
        return status === "unread" && id === conversation?.id && conversation.viewers ? undefined : STATUSES[status];
    }

    facts({ date, messages, company }) {
        const moment = deserializeDateTime(date);
        const when = moment < today() ? toLocaleDateString(moment) : moment.toLocaleString(luxon.DateTime.TIME_SIMPLE);
        const count = messages === 1 ? _t("1 message") : _t("%s messages", messages);
        return [when, count, company].filter(Boolean).join(" · ");
    }

    highlight(text) {
        const words = this.list.found.words.split(/\s+/);
        return words.reduce((marked, word) => highlightText(word, marked, "fw-bolder text-primary"), text);
    }

    open({ id, match }) {
        this.place.choose(id);
        this.props.onChosen();
        return match && this.place.conversation.goTo(match.number);
    }

    remove({ id, title }) {
        const isListed = () => this.list.rows.some((row) => row.id === id);
        const effects = _t(
            "Its messages and files cannot be opened again, and what is unfinished in it is cancelled. The books and the audit log stay as they are."
        );
        this.dialog.add(
            ConfirmationDialog,
            {
                title: _t("Remove this conversation?"),
                body: `“${title}”\n\n${effects}`,
                confirmLabel: _t("Remove"),
                confirmClass: "btn-danger",
                confirm: async () => {
                    const problem = await this.list.remove(id);
                    if (problem) {
                        this.notification.add(problem, { type: "danger" });
                    }
                },
                cancelLabel: _t("Keep it"),
                cancel: () => {},
            },
            { onClose: () => isListed() || this.env.isSmall || this.input.el?.focus() }
        );
    }
}
