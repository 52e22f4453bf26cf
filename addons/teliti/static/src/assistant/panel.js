import { useEffect } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { MEDIAS_BREAKPOINTS, SIZES, utils } from "@web/core/ui/ui_service";
import { patch } from "@web/core/utils/patch";
import { AssistantView } from "./view";

// The widest layout puts the chatter beside the form. It applies only if it fits beside the panel too.
patch(utils, {
    getSize() {
        const size = super.getSize();
        const panel = size === SIZES.XXL && document.querySelector(".o_teliti_panel");
        const cramped = panel && browser.innerWidth - panel.offsetWidth < MEDIAS_BREAKPOINTS[size].minWidth;
        return cramped ? SIZES.XL : size;
    },
});

export class Panel extends AssistantView {
    static template = "teliti.Panel";
    static props = {};

    setup() {
        super.setup();
        useEffect(
            (isOpen) => {
                if (isOpen || this.wasOpen) {
                    window.dispatchEvent(new Event("resize"));
                }
                if (this.wasOpen && !this.assistant.wanted) {
                    this.assistant.form?.focus();
                }
                this.wasOpen = isOpen;
                this.state.listing = false;
            },
            () => [this.assistant.isOpen]
        );
    }

    get place() {
        const { isOpen, form } = this.assistant;
        return isOpen && this.assistant.place(form.resModel, form.resId);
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
            if (this.state.listing) {
                this.showList(false);
            } else {
                this.assistant.close();
            }
        }
    }
}

registry.category("main_components").add("teliti.Panel", { Component: Panel });
