import { Component } from "@odoo/owl";
import { Link } from "../run/link";

/** In the panel: an approval that the run waits for. Once it is decided, the run's answer says how. */
export class Approval extends Component {
    static template = "teliti.Approval";
    static components = { Link };
    static props = { approval: Object };
}
