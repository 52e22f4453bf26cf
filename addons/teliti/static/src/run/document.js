import { Component } from "@odoo/owl";
import { deserializeDate, formatDate } from "@web/core/l10n/dates";
import { _t } from "@web/core/l10n/translation";
import { Link } from "./link";
import { money } from "./money";

const STATES = {
    draft: { word: _t("Draft"), badge: "text-bg-info" },
    posted: { word: _t("Posted"), badge: "text-bg-success" },
    cancel: { word: _t("Cancelled"), badge: "text-bg-300" },
};

/** The lines are as the run left them. `now` has the name and state of today, unless the document is gone. */
export class Document extends Component {
    static template = "teliti.Document";
    static components = { Link };
    static props = { document: Object, unfolded: Boolean };

    get state() {
        return STATES[this.props.document.now?.state] || { word: _t("Not available"), badge: "text-bg-300" };
    }

    get summary() {
        const { partner, date, total, currency } = this.props.document;
        const day = date && formatDate(deserializeDate(date));
        return [partner, day, money(total, currency)].filter(Boolean).join(" · ");
    }

    amount(value) {
        return Number(value) ? money(value, this.props.document.company_currency, { noSymbol: true }) : "";
    }
}
