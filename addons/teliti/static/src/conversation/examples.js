import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";

const DUE = _t("Which bills are due this week?");
const RECEIVABLES = _t("The 5 customers with the largest receivables");
const POLICY = _t("What does our policy say about travel expenses?");
// These two stay in Indonesian, which shows that the screen's language need not be the request's.
const REMEMBER = "Ingat, PT ABC selalu ke akun 65110040";
const WEEK = "Susun rencana minggu ini";
const EXAMPLES = {
    invoice: [_t("Calculate the PPN of this invoice and show its journal entry"), _t("Post this invoice"), RECEIVABLES],
    bill: [_t("Calculate the PPN of this bill and show its journal entry"), _t("Post this bill"), DUE, REMEMBER],
    entry: [_t("Show the journal lines of this entry"), _t("Post this entry"), _t("Audit last month's journals")],
    partner: [
        _t("Create an invoice for this customer for consulting, Rp5.000.000"),
        _t("Record a bill from this vendor for office supplies, Rp2.220.000 including PPN"),
        _t("Remember, this vendor always goes to account 65110040"),
    ],
    document: [_t("Summarise this document as a spreadsheet"), POLICY],
    none: [
        _t("Calculate the PPN on Rp10.000.000"),
        _t("Total output PPN last month"),
        RECEIVABLES,
        POLICY,
        REMEMBER,
        WEEK,
    ],
};
const FOLLOW_UPS = {
    none: _t("Then follow up: “invoice that to PT ABC”, “change it to 12 million”, “post it”."),
    partner: _t("Then follow up: “change it to 12 million”, “add shipping, Rp50.000”, “post it”."),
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

    get followUps() {
        return FOLLOW_UPS[this.props.kind];
    }

    choose(example) {
        this.env.conversation.type(example);
        this.assistant.takeFocus = true;
    }
}
