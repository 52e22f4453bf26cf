import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Link } from "./link";
import { Step } from "./step";
import { plainSteps } from "./step_words";

/** Open while the run works, and folded away once its result is there to read. */
export class Steps extends Component {
    static template = "teliti.Steps";
    static components = { Link, Step };
    static props = { run: Object, isWorking: Boolean };

    get steps() {
        return plainSteps(this.props.run.steps);
    }

    get summary() {
        const { length } = this.steps;
        return length === 1 ? _t("1 step") : _t("%s steps", length);
    }
}
