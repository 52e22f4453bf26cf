import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";

/** The memories that a run listed or was taught, each of which opens for editing. */
export class Memories extends Component {
    static template = "teliti.Memories";
    static props = { run: Object, result: Object };

    setup() {
        this.action = useService("action");
    }

    get more() {
        const { count, memories } = this.props.result;
        return count > memories.length ? _t("and %s more", count - memories.length) : "";
    }

    openList() {
        const { partner_id, account_id } = this.props.result;
        const additionalContext = { search_default_partner_id: partner_id, search_default_account_id: account_id };
        return this.action.doAction("teliti.teliti_memory_action", { additionalContext });
    }

    open(memory) {
        return this.action.doAction("teliti.teliti_memory_action", { viewType: "form", props: { resId: memory.id } });
    }
}

registry.category("teliti.results").add("memories", Memories);
registry
    .category("teliti.tools")
    .add("remember_account", _t("Remember a usual account"))
    .add("remember_nickname", _t("Remember a nickname"))
    .add("list_memories", _t("List memories"));
registry.category("teliti.checks").add("memory", _t("Memory"));
