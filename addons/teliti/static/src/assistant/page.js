import { Component, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { ControlPanel } from "@web/search/control_panel/control_panel";
import { standardActionServiceProps } from "@web/webclient/actions/action_service";
import { Thread } from "../conversation/thread";

/** The assistant as a whole page, about no record in particular. */
export class Page extends Component {
    static template = "teliti.Page";
    static components = { ControlPanel, Thread };
    static props = { ...standardActionServiceProps };

    setup() {
        this.assistant = useService("teliti.assistant");
        this.conversation = useState(this.assistant.conversation());
        this.assistant.takeFocus = true;
    }

    restart() {
        this.assistant.takeFocus = true;
        return this.conversation.restart();
    }
}

registry.category("actions").add("teliti.assistant", Page);
