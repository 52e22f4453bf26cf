import { Component, useState } from "@odoo/owl";
import { deserializeDate } from "@web/core/l10n/dates";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { Link } from "../run/link";

const REASONS = {
    full: _t("No room"),
    earlier: _t("Due before that week"),
    meeting: _t("A meeting keeps its date"),
};

/** A proposed week by day, until and after it is accepted. */
export class Week extends Component {
    static template = "teliti.Week";
    static components = { Link };
    static props = { run: Object, result: Object };

    setup() {
        this.orm = useService("orm");
        this.conversation = useState(this.env.conversation);
        this.state = useState({ accepted: null, refusal: "" });
        this.reasons = REASONS;
    }

    get accepted() {
        return this.state.accepted || this.props.run.week_accepted;
    }

    get hasTasks() {
        return this.props.result.days.some((day) => day.tasks.length);
    }

    get more() {
        return _t("and %s more", this.props.result.unnamed);
    }

    heading(day) {
        return deserializeDate(day.date).toLocaleString({ weekday: "long", day: "numeric", month: "long" });
    }

    isOverdue(task) {
        return task.deadline && task.deadline < this.props.result.today;
    }

    due(task) {
        const day = deserializeDate(task.deadline).toLocaleString({ day: "numeric", month: "short" });
        return this.isOverdue(task) ? _t("Overdue since %s", day) : _t("Due %s", day);
    }

    wasSkipped({ model, id }) {
        return this.accepted?.skipped?.some(({ task }) => task.model === model && task.id === id);
    }

    accept() {
        return this.conversation.act(async () => {
            const outcome = await this.orm.silent.call("teliti.run", "accept_week", [[this.props.run.id]]);
            Object.assign(this.state, { accepted: outcome.result, refusal: outcome.answer });
        }, this.props.run);
    }
}

registry.category("teliti.results").add("week", Week);
registry.category("teliti.tools").add("plan_week", _t("Plan the week")).add("accept_week", _t("Accept the plan"));
registry.category("teliti.checks").add("week", _t("Days and deadlines"));
