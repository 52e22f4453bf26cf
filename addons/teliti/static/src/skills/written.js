import { Component } from "@odoo/owl";
import { CopyButton } from "@web/core/copy_button/copy_button";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";

/** Free text from the model. The answer above it is its label. */
export class Written extends Component {
    static template = "teliti.Written";
    static components = { CopyButton };
    static props = { run: Object, result: Object };
}

registry.category("teliti.results").add("text", Written);
registry.category("teliti.tools").add("write_text", _t("Write the text"));
registry.category("teliti.checks").add("figures", _t("Its amounts and dates are in the facts"));
