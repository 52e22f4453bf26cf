import { useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { ControlPanel } from "@web/search/control_panel/control_panel";
import { standardActionServiceProps } from "@web/webclient/actions/action_service";
import { AssistantView } from "./view";

/** The assistant as a whole page, about no record in particular. */
export class Page extends AssistantView {
    static template = "teliti.Page";
    static components = { ...AssistantView.components, ControlPanel };
    static props = { ...standardActionServiceProps };

    setup() {
        super.setup();
        this.ui = useState(useService("ui"));
        this.assistant.takeFocus = true;
    }

    get place() {
        return this.assistant.place();
    }
}

registry.category("actions").add("teliti.assistant", Page);
