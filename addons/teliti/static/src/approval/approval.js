import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Link } from "../run/link";

/** In the panel: where the run's request for approval stands. */
export class Approval extends Component {
    static template = "teliti.Approval";
    static components = { Link };
    static props = { approval: Object };

    get standing() {
        const approver = this.props.approval.approver_id?.[1];
        return {
            pending: { text: _t("Waiting for approval"), icon: "fa-clock-o", alert: "alert-warning" },
            approved: { text: _t("Approved by %s", approver), icon: "fa-check-circle", alert: "alert-success" },
            rejected: { text: _t("Rejected by %s", approver), icon: "fa-times-circle", alert: "alert-danger" },
            lapsed: { text: _t("The approval lapsed"), icon: "fa-history", alert: "alert-secondary" },
            cancelled: { text: _t("The approval was cancelled"), icon: "fa-stop-circle-o", alert: "alert-secondary" },
        }[this.props.approval.state];
    }
}
