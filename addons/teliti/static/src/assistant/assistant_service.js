import { EventBus, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { Conversation, isWorking } from "../conversation/conversation";
import { Draft, EMPTY } from "../conversation/draft";
import { List } from "../conversation/list";
import { Place } from "../conversation/place";
import { explain } from "../conversation/watched";

const OPEN = "teliti.open";

/** Keeps the conversations, which outlive the components that show them, and the side panel's state. */
export class Assistant {
    constructor(orm) {
        this.orm = orm;
        /** Triggers "settled" with a run that has come to rest in a new state. */
        this.bus = new EventBus();
        this.conversations = {};
        this.places = {};
        this.heardOf = new Set();
        this.list = new List(this);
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

    place(resModel = false, resId = false) {
        const key = resModel ? `${resModel},${resId}` : `page,${user.activeCompany.id}`;
        this.places[key] ??= new Place(this, key, resModel, resId);
        return this.places[key];
    }

    conversation(id) {
        this.conversations[id] ??= new Conversation(this, id);
        return this.conversations[id];
    }

    /** False where the request repeated one that is under way in a conversation that is already here. */
    adopt(blank, id) {
        if (this.conversations[id]) {
            return false;
        }
        blank.id = id;
        blank.draft.moveTo(id);
        this.conversations[id] = blank;
        return true;
    }

    forget(id) {
        Object.assign(this.conversations[id] || {}, { gone: true, runs: [] });
        delete this.conversations[id];
    }

    onRemoved(id) {
        const cancelled = this.conversations[id]?.runs.filter((run) => run.state === "needs_approval");
        cancelled?.forEach((run) => this.bus.trigger("settled", run));
        new Draft(id).update(EMPTY);
        this.forget(id);
        this.list.refreshSoon();
    }

    /** Each step and each piece of free text is announced, so a run at work costs only a read of itself. */
    async onRunChanged(id) {
        const conversations = Object.values(this.conversations);
        const conversation = conversations.find(({ runs }) => runs.some((run) => run.id === id));
        const run = conversation?.runs.find((each) => each.id === id);
        if (run && isWorking(run)) {
            return conversation.refresh();
        }
        this.list.refreshSoon();
        if (run) {
            await conversation.reread(run).catch(explain);
            return conversation.refresh();
        }
        // It may come from the Confirm button or another tab, so all that is on screen looks, once.
        if (!this.heardOf.has(id)) {
            this.heardOf.add(id);
            const onScreen = [...conversations, ...Object.values(this.places)].filter((watched) => watched.viewers);
            onScreen.forEach((watched) => watched.refresh());
        }
    }
}

registry.category("services").add("teliti.assistant", {
    dependencies: ["bus_service", "orm"],
    start(env, { bus_service, orm }) {
        const assistant = reactive(new Assistant(orm));
        bus_service.subscribe("teliti.run", ({ id }) => assistant.onRunChanged(id));
        bus_service.subscribe("teliti.conversation", ({ id }) => assistant.onRemoved(id));
        return assistant;
    },
});
