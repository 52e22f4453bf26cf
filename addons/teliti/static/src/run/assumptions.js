import { Component } from "@odoo/owl";

export class Assumptions extends Component {
    static template = "teliti.Assumptions";
    static props = { assumptions: Array, language: String };
}
