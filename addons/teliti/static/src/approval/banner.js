import { Component, onWillStart, onWillUpdateProps } from "@odoo/owl";
import { formatCurrency } from "@web/core/currency";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { standardFieldProps } from "@web/views/fields/standard_field_props";
import { Decision } from "./decision";

const AMOUNTS = ["base", "ppn", "total", "company_total", "limit"];
const FIELDS = ["requester_id", "can_decide", "currency_id", "company_currency_id", ...AMOUNTS];

/** On a draft that waits for approval. Someone who may not read the approval learns only that it waits. */
export class Banner extends Component {
    static template = "teliti.Banner";
    static components = { Decision };
    static props = standardFieldProps;

    setup() {
        this.orm = useService("orm");
        onWillStart(() => this.load(this.props));
        onWillUpdateProps((props) => this.load(props));
    }

    async load({ record, name }) {
        const id = record.data[name]?.id || 0;
        [this.approval] = await this.orm.searchRead("teliti.approval", [["id", "=", id]], FIELDS);
    }

    get requestedBy() {
        return _t("%s asks to post this document.", this.approval.requester_id[1]);
    }

    get figures() {
        const { base, ppn, total, company_total, limit } = this.approval;
        const [currency, home] = [this.approval.currency_id[0], this.approval.company_currency_id[0]];
        const beforeTotal = [
            [_t("Price before PPN"), base, currency],
            [_t("PPN"), ppn, currency],
        ];
        return [
            ...(base ? beforeTotal : []),
            [_t("Total"), total, currency],
            ...(currency === home ? [] : [[_t("Total in Company Currency"), company_total, home]]),
            [_t("Limit"), limit, home],
        ].map(([label, amount, id]) => ({ label, text: formatCurrency(amount, id) }));
    }
}

registry.category("fields").add("teliti_approval_banner", { component: Banner, supportedTypes: ["many2one"] });
