import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { Conversations } from "../conversation/conversations";
import { Thread } from "../conversation/thread";
import { useWatched } from "../conversation/watched";

/** What the page and the panel share: a `place` with its conversation, and the list, which may stand in for it. */
export class AssistantView extends Component {
    static components = { Conversations, Thread };

    setup() {
        this.assistant = useState(useService("teliti.assistant"));
        this.state = useState({ listing: false });
        useWatched(() => this.place);
        useWatched(() => this.place && this.assistant.list);
    }

    get conversation() {
        return this.place.conversation;
    }

    get hasNews() {
        return this.assistant.list.rows.some((row) => row.status === "unread" && row.id !== this.conversation?.id);
    }

    /** On a phone, the focus would bring up the keyboard over what the user came to read. */
    showList(listing) {
        this.state.listing = listing;
        this.assistant.takeFocus = !listing && !this.env.isSmall;
    }

    startNew() {
        this.place.choose(false);
        this.state.listing = false;
        this.assistant.takeFocus = true;
    }
}
