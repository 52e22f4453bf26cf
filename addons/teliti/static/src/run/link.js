import { Component } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { MODELS } from "../assistant/launcher";

/** A real link to a record, so that it also opens in a new tab. A plain click keeps breadcrumbs and conversation. */
export class Link extends Component {
    static template = "teliti.Link";
    static props = { resModel: String, resId: Number, class: { type: String, optional: true }, slots: Object };

    setup() {
        this.action = useService("action");
        this.assistant = useService("teliti.assistant");
    }

    async open(event) {
        if (event.ctrlKey || event.metaKey || event.shiftKey) {
            return;
        }
        event.preventDefault();
        const { resModel, resId } = this.props;
        if (this.env.conversation && MODELS.includes(resModel)) {
            this.assistant.place(resModel, resId).choose(this.env.conversation.id);
        }
        if (this.env.isSmall) {
            this.assistant.close();
        }
        if (this.assistant.form?.resModel !== resModel || this.assistant.form.resId !== resId) {
            const views = [[false, "form"]];
            await this.action.doAction({ type: "ir.actions.act_window", res_model: resModel, res_id: resId, views });
        }
    }
}
