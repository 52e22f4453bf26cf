import { Component, onMounted, onPatched, onWillUnmount, useChildSubEnv, useRef, useState } from "@odoo/owl";
import { Run } from "../run/run";
import { Composer } from "./composer";
import { Examples } from "./examples";

/** A conversation's runs, and the box for the next request. */
export class Thread extends Component {
    static template = "teliti.Thread";
    static components = { Composer, Examples, Run };
    static props = {
        conversation: Object,
        kind: { type: String, optional: true },
        save: { type: Function, optional: true },
    };
    static defaultProps = { kind: "none", save: async () => true };

    setup() {
        this.conversation = useState(this.props.conversation);
        this.scroller = useRef("scroller");
        useChildSubEnv({ conversation: this.props.conversation, saveForm: () => this.props.save() });
        onMounted(() => {
            this.conversation.viewers++;
            this.conversation.refresh();
            this.follow();
        });
        onPatched(() => this.follow());
        onWillUnmount(() => this.conversation.viewers--);
    }

    /** Shows as much of the last run as fits, from its request down, but only when that run has moved on. */
    follow() {
        const run = this.conversation.runs.at(-1);
        const progress = run && `${run.id} ${run.state} ${run.steps.length}`;
        if (run && progress !== this.progress) {
            const { el } = this.scroller;
            const last = el.querySelector(".o_teliti_run:last-of-type");
            el.scrollTop = run.state === "needs_input" ? el.scrollHeight : last.offsetTop;
        }
        this.progress = progress;
    }
}
