import { Component } from "@odoo/owl";

/** What "itu", "yang tadi" or "@3" in a request stood for. */
export class Resolved extends Component {
    static template = "teliti.Resolved";
    static props = { references: Array };
}
