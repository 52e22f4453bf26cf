import { Component, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

/** Tests the server as typed, and lists its models. An ordinary button would make the administrator save first. */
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

    /** The URL of the model that `teliti up` is running, while the settings name another. */
    get builtinUrl() {
        const url = this.props.record.data.teliti_builtin_url;
        return url !== this.url && url;
    }

    async test() {
        this.state.testing = true;
        try {
            await this.props.record.getChanges();
            const { url } = this;
            const { teliti_model_name: model, teliti_api_key: key } = this.props.record.data;
            const outcome = await this.orm.call("res.config.settings", "teliti_test_model", [url, model || "", key || ""]);
            this.state.outcome = { url, ...outcome };
        } finally {
            this.state.testing = false;
        }
    }

    async pick(model) {
        await this.props.record.update({ teliti_model_name: model });
        await this.test();
    }

    async useBuiltin() {
        await this.props.record.update({ teliti_model_url: this.builtinUrl, teliti_api_key: false });
        await this.pick(false);
    }
}

registry.category("view_widgets").add("teliti_model_test", { component: ModelTest, additionalClasses: ["d-block"] });
