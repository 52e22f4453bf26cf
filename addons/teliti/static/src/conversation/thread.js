import { Component, onMounted, onPatched, onWillPatch, useChildSubEnv, useRef, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Run } from "../run/run";
import { Composer } from "./composer";
import { PAGE } from "./conversation";
import { Examples } from "./examples";
import { useWatched } from "./watched";

const FLASH = [{ backgroundColor: "rgba(255, 193, 7, 0.3)" }, { backgroundColor: "transparent" }];

/** A conversation's runs, and the box for the next request. */
export class Thread extends Component {
    static template = "teliti.Thread";
    static components = { Composer, Examples, Run };
    static props = {
        place: Object,
        conversation: Object,
        kind: { type: String, optional: true },
        save: { type: Function, optional: true },
    };
    static defaultProps = { kind: "none", save: async () => true };

    setup() {
        const { place, conversation } = this.props;
        this.conversation = useState(conversation);
        this.scroller = useRef("scroller");
        useChildSubEnv({ place, conversation, saveForm: () => this.props.save() });
        useWatched(() => this.conversation);
        onMounted(() => this.scroll());
        onWillPatch(() => (this.anchorTop = this.anchor?.getBoundingClientRect().top));
        onPatched(() => this.scroll());
    }

    /** How many messages before the one at this index have not been read yet. */
    gap(index) {
        const { runs } = this.conversation;
        return runs[index].number - (index && runs[index - 1].number) - 1;
    }

    gapWords(index) {
        return _t("Show earlier messages (%s)", this.gap(index));
    }

    element(number) {
        return this.scroller.el.querySelector(`.o_teliti_run[data-number="${number}"]`);
    }

    showEarlier(run) {
        this.anchor = this.element(run.number);
        this.anchor.focus({ preventScroll: true });
        return this.conversation.showUpTo(run.number - 1);
    }

    scroll() {
        this.keepAnchor();
        this.follow();
        this.reveal();
    }

    showLater({ number }) {
        this.element(number).focus({ preventScroll: true });
        return this.conversation.showUpTo(number + PAGE);
    }

    /** Earlier messages appear above the one that the user is looking at, which stays where it is. */
    keepAnchor() {
        if (this.anchor?.previousElementSibling?.matches(".o_teliti_run")) {
            this.scroller.el.scrollTop += this.anchor.getBoundingClientRect().top - this.anchorTop;
            this.anchor = null;
        }
    }

    reveal() {
        const message = this.element(this.conversation.target);
        if (message) {
            this.scroller.el.scrollTop = message.offsetTop;
            message.focus({ preventScroll: true });
            message.animate(FLASH, 2000);
            this.conversation.target = null;
        }
    }

    /** Shows as much of the last run as fits, from its request down, unless the user has gone back to read. */
    follow() {
        const run = this.conversation.runs.at(-1);
        const progress = run && `${run.id} ${run.state} ${run.steps.length} ${run.streamed.length}`;
        const last = run && this.element(run.number);
        if (!last) {
            return;
        }
        if (progress !== this.progress) {
            const { el } = this.scroller;
            const top = run.state === "needs_input" ? el.scrollHeight : last.offsetTop;
            if (run.id !== this.followed) {
                el.scrollTop = top;
            } else if (last.offsetTop < el.scrollTop + el.clientHeight) {
                el.scrollTop = Math.max(el.scrollTop, top);
            }
        }
        Object.assign(this, { progress, followed: run.id });
    }
}
