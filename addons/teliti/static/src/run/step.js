import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { stepWords } from "./step_words";

export class Step extends Component {
    static template = "teliti.Step";
    static props = { step: Object };

    setup() {
        this.orm = useService("orm");
        this.state = useState({ detail: null });
    }

    get words() {
        return stepWords(this.props.step);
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
