import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useAutoresize } from "@web/core/utils/autoresize";
import { useService } from "@web/core/utils/hooks";
import { Mentions } from "./mentions";

const MOVES = { ArrowDown: 1, ArrowUp: -1 };

export class Composer extends Component {
    static template = "teliti.Composer";
    static props = {};

    setup() {
        this.assistant = useState(useService("teliti.assistant"));
        this.conversation = useState(this.env.conversation);
        this.mentions = useState(new Mentions(this.env.conversation));
        this.input = useRef("input");
        // Read after the render, not bound in it: a render that lags behind the keys must not undo them.
        useEffect(
            () => {
                if (this.input.el.value !== this.conversation.draft.text) {
                    this.input.el.value = this.conversation.draft.text;
                }
            },
            () => [this.conversation.draft.text]
        );
        useAutoresize(this.input);
        useEffect(
            (takeFocus) => {
                // After a switch, the focus is for the box that is about to replace this one.
                if (takeFocus && this.env.place.conversation.serial === this.conversation.serial) {
                    this.assistant.takeFocus = false;
                    this.input.el.focus();
                }
            },
            () => [this.assistant.takeFocus]
        );
    }

    get beforeCaret() {
        return this.input.el.value.slice(0, this.input.el.selectionStart);
    }

    onInput() {
        this.conversation.type(this.input.el.value);
        return this.mentions.offer(this.beforeCaret);
    }

    onKeydown(event) {
        if (event.isComposing || event.shiftKey) {
            return;
        }
        if (this.mentions.offers.length && this.onOffersKey(event.key)) {
            event.preventDefault();
            event.stopPropagation();
        } else if (event.key === "Enter") {
            event.preventDefault();
            this.send();
        } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
            this.mentions.close();
        }
    }

    /** Whether the key was for the offers. */
    onOffersKey(key) {
        const { offers, index } = this.mentions;
        if (MOVES[key]) {
            this.mentions.move(MOVES[key]);
        } else if (key === "Escape") {
            this.mentions.close();
        } else if (key === "Tab" || (key === "Enter" && index >= 0)) {
            this.take(offers[Math.max(index, 0)]);
        } else {
            return false;
        }
        return true;
    }

    take(offer) {
        const { el } = this.input;
        el.setRangeText(this.mentions.take(offer, this.beforeCaret), 0, el.selectionStart, "end");
        this.conversation.type(el.value);
    }

    send() {
        this.input.el.focus();
        this.mentions.close();
        return this.conversation.send(this.env.place, this.env.saveForm);
    }
}
