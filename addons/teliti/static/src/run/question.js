import { Component, onMounted, useRef, useState } from "@odoo/owl";

export class Question extends Component {
    static template = "teliti.Question";
    static props = { run: Object, isLast: Boolean };

    setup() {
        this.conversation = useState(this.env.conversation);
        this.root = useRef("root");
        this.input = useRef("input");
        onMounted(() => {
            if (this.input.el && this.props.isLast) {
                this.input.el.value = this.conversation.draft.answer;
            }
            this.takeFocus();
        });
    }

    /** The group takes the focus, never a choice: a stray Enter must not answer for the user. */
    takeFocus() {
        const userIsHere = this.root.el.closest(".o_teliti_thread").contains(document.activeElement);
        if (this.props.isLast && userIsHere && !this.conversation.draft.text) {
            (this.input.el || this.root.el).focus();
        }
    }

    /** The second half of a double click may land on the next question. */
    choose(option, { detail: clicks }) {
        if (clicks <= 1) {
            return this.reply(option);
        }
    }

    async reply(answer) {
        if (answer.trim()) {
            this.env.services["teliti.assistant"].takeFocus = true;
            await this.conversation.reply(this.props.run, answer, this.env.saveForm);
        }
    }
}
