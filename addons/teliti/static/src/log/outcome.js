import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";
import { Checks } from "../run/checks";
import { Figures } from "../run/figures";
import { Made } from "../run/made";

/** In the audit log: the whole answer, beside its figures and checks. */
export class Outcome extends Component {
    static template = "teliti.Outcome";
    static components = { Checks, Figures, Made };
    static props = standardWidgetProps;
}

registry.category("view_widgets").add("teliti_outcome", {
    component: Outcome,
    additionalClasses: ["d-block"],
    fieldDependencies: [
        { name: "answer", type: "text" },
        { name: "currency", type: "char" },
        { name: "figures", type: "json" },
        { name: "links", type: "json" },
        { name: "checks", type: "json" },
    ],
});
