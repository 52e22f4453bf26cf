import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";

const INCLUDED = _t("What is the PPN in Rp11.100.000, tax included?");
const EXAMPLES = {
    invoice: [_t("Calculate the PPN of this invoice and show its journal entry"), _t("Post this invoice"), INCLUDED],
    bill: [_t("Calculate the PPN of this bill and show its journal entry"), _t("Post this bill"), INCLUDED],
    entry: [_t("Show the journal lines of this entry"), _t("Post this entry"), INCLUDED],
    partner: [
        _t("Create an invoice for this customer for consulting, Rp5.000.000"),
        _t("Record a bill from this vendor for office supplies, Rp2.220.000 including PPN"),
        INCLUDED,
    ],
    none: [
        INCLUDED,
        _t("Create an invoice for PT ABC for consulting, Rp5.000.000"),
        _t("Record a bill from CV Maju for office supplies, Rp2.220.000 including PPN"),
        _t("Audit last month's journals"),
    ],
};

/** An example only fills the box: the user edits it and sends it. */
export class Examples extends Component {
    static template = "teliti.Examples";
    static props = { kind: String };

    setup() {
        this.assistant = useService("teliti.assistant");
    }

    get examples() {
        return EXAMPLES[this.props.kind].map(String);
    }

    choose(example) {
        this.env.conversation.type(example);
        this.assistant.takeFocus = true;
    }
}
