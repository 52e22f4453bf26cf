import { Component, useEffect, useState } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { MEDIAS_BREAKPOINTS, SIZES, utils } from "@web/core/ui/ui_service";
import { useService } from "@web/core/utils/hooks";
import { patch } from "@web/core/utils/patch";
import { Thread } from "../conversation/thread";

// The widest layout puts the chatter beside the form. It applies only if it fits beside the panel too.
patch(utils, {
    getSize() {
        const size = super.getSize();
        const panel = size === SIZES.XXL && document.querySelector(".o_teliti_panel");
        const cramped = panel && browser.innerWidth - panel.offsetWidth < MEDIAS_BREAKPOINTS[size].minWidth;
        return cramped ? SIZES.XL : size;
    },
});

export class Panel extends Component {
    static template = "teliti.Panel";
    static components = { Thread };
    static props = {};

    setup() {
        this.assistant = useState(useService("teliti.assistant"));
        useEffect(
            (isOpen) => {
                if (isOpen || this.wasOpen) {
                    window.dispatchEvent(new Event("resize"));
                }
                if (this.wasOpen && !this.assistant.wanted) {
                    this.assistant.form?.focus();
                }
                this.wasOpen = isOpen;
            },
            () => [this.assistant.isOpen]
        );
    }

    get conversation() {
        return this.assistant.conversation(this.assistant.form.resModel, this.assistant.form.resId);
    }

    restart() {
        this.assistant.takeFocus = true;
        return this.conversation.restart();
    }

    /** These buttons appear where the form's button was, under the second half of a double click on it. */
    ignoreDoubleClick(event) {
        if (event.detail > 1) {
            event.stopPropagation();
        }
    }

    onKeydown(event) {
        if (event.key === "Escape" && !event.isComposing) {
            event.stopPropagation();
            this.assistant.close();
        }
    }
}

registry.category("main_components").add("teliti.Panel", { Component: Panel });
