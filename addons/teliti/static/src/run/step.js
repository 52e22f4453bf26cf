import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";

const ICONS = {
    ok: "fa-check text-success",
    stopped: "fa-hand-paper-o text-warning",
    skipped: "fa-minus",
    undone: "fa-undo",
};

export class Step extends Component {
    static template = "teliti.Step";
    static props = { step: Object };

    setup() {
        this.orm = useService("orm");
        this.state = useState({ detail: null });
    }

    get icon() {
        return ICONS[this.props.step.ending];
    }

    async loadDetail() {
        if (this.state.detail === null) {
            const [{ detail }] = await this.orm.silent.read("teliti.event", [this.props.step.id], ["detail"]);
            this.state.detail = indent(detail || "");
        }
    }
}

function indent(detail) {
    try {
        return JSON.stringify(JSON.parse(detail), null, 2);
    } catch {
        return detail;
    }
}
