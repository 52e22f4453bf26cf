import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";
import { Assumptions } from "../run/assumptions";
import { Checks } from "../run/checks";
import { Figures } from "../run/figures";

/** In the audit log: what the user was told, drawn as the panel drew it. */
export class Outcome extends Component {
    static template = "teliti.Outcome";
    static components = { Assumptions, Checks, Figures };
    static props = standardWidgetProps;
}

registry.category("view_widgets").add("teliti_outcome", {
    component: Outcome,
    additionalClasses: ["d-block"],
    fieldDependencies: [
        { name: "answer", type: "text" },
        { name: "currency", type: "char" },
        ...["figures", "assumptions", "checks"].map((name) => ({ name, type: "json" })),
    ],
});
