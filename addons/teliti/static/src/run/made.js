import { Component } from "@odoo/owl";
import { Link } from "./link";

/** The audits and files that a run made. */
export class Made extends Component {
    static template = "teliti.Made";
    static components = { Link };
    static props = { links: Array };
}
