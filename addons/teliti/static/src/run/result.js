import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";

/** By `result.kind`: the component that draws such a result, with the props `run` and `result`. */
const views = registry.category("teliti.results");

export class Result extends Component {
    static template = "teliti.Result";
    static props = { run: Object };

    get view() {
        return views.get(this.props.run.result.kind, null);
    }
}
