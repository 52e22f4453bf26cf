import { EventBus, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { Conversation } from "../conversation/conversation";

const OPEN = "teliti.open";

/** Keeps the conversations, which outlive the components that show them, and the side panel's state. */
export class Assistant {
    constructor(orm) {
        this.orm = orm;
        /** Triggers "settled" with a run that has come to rest in a new state. */
        this.bus = new EventBus();
        this.conversations = {};
        /** The form on screen: `{ resModel, resId, name, kind, save, focus }`. */
        this.form = null;
        this.wanted = Boolean(browser.sessionStorage.getItem(OPEN));
        /** Set when the user opens the panel. A panel that merely follows the form leaves the focus alone. */
        this.takeFocus = false;
    }

    get isOpen() {
        return this.wanted && Boolean(this.form?.resId);
    }

    open() {
        this.wanted = this.takeFocus = true;
        browser.sessionStorage.setItem(OPEN, "1");
    }

    close() {
        this.wanted = false;
        browser.sessionStorage.removeItem(OPEN);
    }

    conversation(resModel = false, resId = false) {
        const key = resModel ? `${resModel},${resId}` : "page";
        this.conversations[key] ??= new Conversation(this, key, resModel, resId);
        return this.conversations[key];
    }

    /** A run may also come from the Confirm button or another tab, so a conversation on screen always looks. */
    onRunChanged(id) {
        for (const conversation of Object.values(this.conversations)) {
            if (conversation.viewers || conversation.runs.some((run) => run.id === id)) {
                conversation.refresh();
            }
        }
    }
}

registry.category("services").add("teliti.assistant", {
    dependencies: ["bus_service", "orm"],
    start(env, { bus_service, orm }) {
        const assistant = reactive(new Assistant(orm));
        bus_service.subscribe("teliti.run", ({ id }) => assistant.onRunChanged(id));
        return assistant;
    },
});
