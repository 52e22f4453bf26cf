import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useAutoresize } from "@web/core/utils/autoresize";
import { useService } from "@web/core/utils/hooks";

export class Composer extends Component {
    static template = "teliti.Composer";
    static props = {};

    setup() {
        this.assistant = useState(useService("teliti.assistant"));
        this.conversation = useState(this.env.conversation);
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
                if (takeFocus) {
                    this.assistant.takeFocus = false;
                    this.input.el.focus();
                }
            },
            () => [this.assistant.takeFocus]
        );
    }

    onKeydown(event) {
        if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
            event.preventDefault();
            this.send();
        }
    }

    send() {
        this.input.el.focus();
        return this.conversation.send(this.env.saveForm);
    }
}
