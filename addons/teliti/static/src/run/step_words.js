import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";

const KINDS = {
    recall: _t("Read the request"),
    plan: _t("Make a plan"),
    replan: _t("Correct the plan"),
    rule: _t("Apply the rules"),
    verify: _t("Check the result"),
    question: _t("Ask you a question"),
    answer: _t("Take your answer"),
};
const APPROVALS = {
    pending: _t("Ask for approval"),
    approved: _t("Approved"),
    rejected: _t("Rejected"),
    lapsed: _t("Lapsed"),
    cancelled: _t("Cancelled"),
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
    revise_draft: _t("Change the draft"),
    post_document: _t("Post the document"),
    audit_books: _t("Audit the books"),
    keep_findings: _t("Choose the findings"),
    recap_ppn: _t("Sum up PPN"),
    make_spreadsheet: _t("Make the spreadsheet"),
    notify_me: _t("Notify you"),
};

/** Plain words for each tool, by its name. */
const tools = registry.category("teliti.tools");
Object.entries(TOOLS).forEach(([name, plain]) => tools.add(name, plain));

const READS_ONLY = /^(calculate|find|show)(_|$)/;

/** The log's lines that tell the user something new, in plain words, each with how it ended. */
export function plainSteps(all) {
    // After long work the run starts again, and its first steps would show twice.
    const wait = all.findLastIndex((line) => line.kind === "wait");
    const lines = all.some((line, index) => index > wait && line.kind === "tool") ? all.slice(wait + 1) : all;
    const shown = lines.filter((line, index) => words(line) && !onlyAsked(line, lines[index - 1]));
    return shown.map((line, index) => ({ id: line.id, words: words(line), ending: ending(line, shown[index + 1]) }));
}

/** A tool that has no words in the registry goes by its name. */
export function toolWords(name) {
    return tools.get(name, null) || _t("Use the tool %s", name);
}

/** A rule that let a call through is no news. */
function words({ kind, name, status }) {
    if (kind === "tool" || kind === "wait") {
        return toolWords(name);
    }
    if (kind === "approval") {
        return APPROVALS[name];
    }
    if (kind === "recall" && name === "model") {
        return _t("Consult the language model");
    }
    return kind === "rule" && status === "ok" ? undefined : KINDS[kind];
}

/** Above the limit the posting tool asks for approval, and a tick beside it would say that it posted. */
function onlyAsked(line, previous) {
    return line.kind === "tool" && previous?.kind === "approval" && previous.name === "pending";
}

/** Pausing for a question is no failure, and a look-up leaves nothing to undo. */
function ending({ kind, name, status, undone }, next) {
    if (status === "skipped" || (status === "stopped" && next?.kind !== "question")) {
        return status;
    }
    return undone && kind === "tool" && !READS_ONLY.test(name) ? "undone" : "ok";
}
