import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { useBus, useService } from "@web/core/utils/hooks";

export const MODELS = ["account.move", "res.partner", "teliti.document", "teliti.routine"];
const KINDS = {
    "res.partner": "partner",
    "teliti.document": "document",
    "teliti.routine": "none",
    out_invoice: "invoice",
    in_invoice: "bill",
};

/** The form's button. While it is on screen, the panel is about this form's record. */
export class Launcher extends Component {
    static template = "teliti.Launcher";
    static props = { record: Object };

    setup() {
        this.assistant = useState(useService("teliti.assistant"));
        this.notification = useService("notification");
        this.button = useRef("button");
        this.state = useState({ stale: false });
        useEffect(
            (...form) => this.announce(...form),
            () => [this.props.record.resId, this.props.record.data.display_name, this.kind]
        );
        useEffect(
            (due) => {
                if (due) {
                    this.reload();
                }
            },
            () => [this.state.stale && !this.props.record.dirty]
        );
        useBus(this.assistant.bus, "settled", ({ detail }) => this.onSettled(detail));
    }

    get kind() {
        const { resModel, data } = this.props.record;
        return KINDS[resModel] || KINDS[data.move_type] || "entry";
    }

    announce(resId, name, kind) {
        const focus = () => this.button.el?.focus();
        const { resModel } = this.props.record;
        this.assistant.form = { resModel, resId, name, kind, focus, save: () => this.save() };
        return () => {
            if (this.assistant.form?.focus === focus) {
                this.assistant.form = null;
            }
        };
    }

    async save() {
        const { record } = this.props;
        return record.isNew || (await record.isDirty()) ? record.save() : true;
    }

    async onClick() {
        if (await this.save()) {
            this.assistant.open();
        }
    }

    /** A reload would discard unsaved edits, so it waits until they are saved or discarded. */
    async onSettled(run) {
        const { record } = this.props;
        if (record.resModel !== "account.move" || !run.move_ids.includes(record.resId)) {
            return;
        }
        if (await record.isDirty()) {
            this.notification.add(_t("Teliti worked on this document. Save or discard your edits to see it."), {
                type: "info",
            });
        }
        this.state.stale = true;
    }

    reload() {
        this.state.stale = false;
        return this.props.record.model.load();
    }
}
