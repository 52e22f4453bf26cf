import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";

const NAMES = {
    balance: _t("Debit equals credit"),
    tax: _t("PPN is right for the date"),
    accounts: _t("The accounts are valid"),
    partner: _t("The partner exists"),
    request: _t("It matches the request"),
};
const STATUSES = {
    passed: { word: _t("Passed"), icon: "fa-check-circle", tone: "text-success" },
    failed: { word: _t("Failed"), icon: "fa-times-circle", tone: "text-danger" },
    skipped: { word: _t("Skipped"), icon: "fa-minus-circle", tone: "text-muted" },
};

/** Plain words for each check, by its name. */
const names = registry.category("teliti.checks");
Object.entries(NAMES).forEach(([name, plain]) => names.add(name, plain));

export class Checks extends Component {
    static template = "teliti.Checks";
    static props = { checks: Array };

    get rows() {
        return this.props.checks.map((check) => ({
            ...check,
            ...STATUSES[check.status],
            label: names.get(check.name, check.name),
        }));
    }
}
