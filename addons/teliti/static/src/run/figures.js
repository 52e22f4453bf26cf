import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { formatFloat } from "@web/core/utils/numbers";
import { money } from "./money";

export class Figures extends Component {
    static template = "teliti.Figures";
    static props = { figures: Object, currency: String };

    get rows() {
        const { base, dpp, rate, ppn, total } = this.props.figures;
        const percent = rate && `${formatFloat(rate, { trailingZeros: false })}%`;
        const hasOtherBase = dpp !== undefined && dpp !== base;
        const ppnAtRate = hasOtherBase ? _t("PPN, %s of DPP", percent) : _t("PPN %s", percent);
        return [
            { name: "base", label: _t("Price before PPN"), amount: base },
            { name: "dpp", label: _t("DPP nilai lain"), amount: hasOtherBase ? dpp : undefined },
            { name: "ppn", label: percent ? ppnAtRate : _t("PPN"), amount: ppn },
            { name: "total", label: _t("Total"), amount: total },
        ]
            .filter((row) => typeof row.amount === "number")
            .map((row) => ({ ...row, text: money(row.amount, this.props.currency) }));
    }
}
