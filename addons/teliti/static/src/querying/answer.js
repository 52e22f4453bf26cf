import { Component, useState } from "@odoo/owl";
import { deserializeDate, formatDate } from "@web/core/l10n/dates";
import { _t } from "@web/core/l10n/translation";
import { download } from "@web/core/network/download";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { formatFloat } from "@web/core/utils/numbers";
import { Link } from "../run/link";
import { money } from "../run/money";

const FOLDED_ROWS = 10;

/** The answer to a question about the books: its rows, and the ways to take them further. */
export class QueryAnswer extends Component {
    static template = "teliti.QueryAnswer";
    static components = { Link };
    static props = { run: Object, result: Object };

    setup() {
        this.action = useService("action");
        this.orm = useService("orm");
        this.assistant = useService("teliti.assistant");
        this.state = useState({ unfolded: false });
    }

    get isList() {
        return this.props.result.query.aggregate === "list";
    }

    get rows() {
        return this.props.result.rows.slice(0, this.state.unfolded ? undefined : FOLDED_ROWS);
    }

    get showAll() {
        return _t("Show all %s rows", this.props.result.rows.length);
    }

    /** The panel is narrow, so a record's further columns go under its name. */
    details(row) {
        const cells = row.cells.map((cell, column) => cell !== null && this.text(cell, column));
        return cells
            .map((text, column) => ({ text, ...this.props.result.headings[column] }))
            .slice(1, this.hasAmount ? -1 : undefined)
            .filter((detail) => detail.text);
    }

    get hasAmount() {
        return ["money", "number"].includes(this.props.result.headings.at(-1).type);
    }

    amount(row) {
        return this.text(row.cells.at(-1), row.cells.length - 1);
    }

    text(cell, column) {
        const { headings, currency } = this.props.result;
        const { type } = headings[column];
        if (cell === null) {
            return "–";
        }
        if (type === "money" || type === "number") {
            return type === "money" ? money(cell, currency) : formatFloat(cell, { trailingZeros: false });
        }
        return type === "date" ? formatDate(deserializeDate(cell)) : cell;
    }

    async open(first) {
        const { title, view } = this.props.result;
        const context = { create: false };
        if (view.group) {
            context.group_by = [view.group];
        }
        context.graph_measure = view.measure || "__count";
        context.graph_mode = "bar";
        if (this.env.isSmall) {
            this.assistant.close();
        }
        await this.action.doAction({
            type: "ir.actions.act_window",
            name: title,
            res_model: view.model,
            domain: view.domain,
            views: [...new Set([first, "list", "graph", "form"])].map((type) => [false, type]),
            context,
        });
    }

    async download() {
        const id = await this.orm.call("teliti.run", "answer_file", [this.props.run.id]);
        await download({ url: "/web/content", data: { id, download: true } });
    }
}

registry.category("teliti.results").add("query", QueryAnswer);
registry.category("teliti.tools").add("query_books", _t("Read the books"));
registry.category("teliti.checks").add("recount", _t("Recount"));
