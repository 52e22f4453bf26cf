import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { Link } from "../run/link";

const CELLS = " | ";

/** The passages that answer a question, the best first, each with its document and page. */
export class Passages extends Component {
    static template = "teliti.Passages";
    static components = { Link };
    static props = { run: Object, result: Object };

    page(quote) {
        return _t("page %s", quote.page);
    }

    /** Paragraphs, cut around the matching sentence, and tables of the rows that stand together. */
    blocks({ text, match }) {
        const blocks = [];
        for (const line of text.split("\n")) {
            if (line.includes(CELLS)) {
                if (!blocks.at(-1)?.rows) {
                    blocks.push({ rows: [] });
                }
                blocks.at(-1).rows.push({ cells: line.split(CELLS), marked: line === match });
            } else {
                const at = match ? line.indexOf(match) : -1;
                blocks.push(at < 0 ? { before: line } : { before: line.slice(0, at), match, after: line.slice(at + match.length) });
            }
        }
        return blocks;
    }
}

registry.category("teliti.results").add("passages", Passages);
registry.category("teliti.checks").add("quotes", _t("Quotes"));
registry
    .category("teliti.tools")
    .add("search_library", _t("Search the documents"))
    .add("digest_document", _t("Sum up a document"));
