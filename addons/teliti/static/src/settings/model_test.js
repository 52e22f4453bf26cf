import { Component, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

/** Tests the URL as typed. An ordinary button would make the administrator save it first. */
export class ModelTest extends Component {
    static template = "teliti.ModelTest";
    static props = standardWidgetProps;

    setup() {
        this.orm = useService("orm");
        this.state = useState({ testing: false, outcome: null });
    }

    get url() {
        return this.props.record.data.teliti_model_url || "";
    }

    async test() {
        Object.assign(this.state, { testing: true, outcome: null });
        try {
            await this.props.record.getChanges();
            const { url } = this;
            this.state.outcome = { url, ...(await this.orm.call("res.config.settings", "teliti_test_model", [url])) };
        } finally {
            this.state.testing = false;
        }
    }
}

registry.category("view_widgets").add("teliti_model_test", { component: ModelTest, additionalClasses: ["d-block"] });
