import { _t } from "@web/core/l10n/translation";

const KINDS = {
    recall: _t("Read the request"),
    plan: _t("Make a plan"),
    replan: _t("Correct the plan"),
    rule: _t("Apply the rules"),
    verify: _t("Check the result"),
    question: _t("Ask you a question"),
    answer: _t("Take your answer"),
    approval: _t("Handle the approval"),
};
const TOOLS = {
    calculate: _t("Work out the sum"),
    calculate_ppn: _t("Calculate PPN"),
    find_partner: _t("Find the partner"),
    find_account: _t("Find the account"),
    find_documents: _t("Look for documents"),
    show_document: _t("Read the document"),
    create_invoice: _t("Draft the invoice"),
    create_bill: _t("Draft the bill"),
    create_entry: _t("Draft the journal entry"),
    post_document: _t("Post the document"),
};

/** The log's lines that tell the user something new. A rule that let a call through does not. */
export function isWorthShowing({ kind, status }) {
    return kind === "rule" ? status === "stopped" : kind === "tool" || kind in KINDS;
}

/** Another addon's tool has no words here, and goes by its name. */
export function stepWords({ kind, name }) {
    return kind === "tool" ? TOOLS[name] || _t("Use the tool %s", name) : KINDS[kind];
}
