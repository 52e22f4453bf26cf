<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="run_company" model="ir.rule">
        <field name="name">Teliti runs: company</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="domain_force">[('company_id', 'in', company_ids), '|', ('private', '=', False), ('user_id', '=', user.id)]</field>
    </record>

    <record id="run_own" model="ir.rule">
        <field name="name">Teliti runs: own</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('account.group_account_invoice'))]"/>
    </record>

    <record id="run_approver" model="ir.rule">
        <field name="name">Teliti runs: those that asked for approval</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="domain_force">[('approval_ids', '!=', False)]</field>
        <field name="groups" eval="[Command.link(ref('group_approver'))]"/>
    </record>

    <record id="run_manager" model="ir.rule">
        <field name="name">Teliti runs: all</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('account.group_account_manager'))]"/>
    </record>

    <record id="event_company" model="ir.rule">
        <field name="name">Teliti log: company</field>
        <field name="model_id" ref="model_teliti_event"/>
        <field name="domain_force">[('run_id.company_id', 'in', company_ids), '|', ('run_id.private', '=', False), ('run_id.user_id', '=', user.id)]</field>
    </record>

    <record id="event_own" model="ir.rule">
        <field name="name">Teliti log: own runs</field>
        <field name="model_id" ref="model_teliti_event"/>
        <field name="domain_force">[('run_id.user_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('account.group_account_invoice'))]"/>
    </record>

    <record id="event_approver" model="ir.rule">
        <field name="name">Teliti log: runs that asked for approval</field>
        <field name="model_id" ref="model_teliti_event"/>
        <field name="domain_force">[('run_id.approval_ids', '!=', False)]</field>
        <field name="groups" eval="[Command.link(ref('group_approver'))]"/>
    </record>

    <record id="event_manager" model="ir.rule">
        <field name="name">Teliti log: all</field>
        <field name="model_id" ref="model_teliti_event"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('account.group_account_manager'))]"/>
    </record>

    <record id="approval_company" model="ir.rule">
        <field name="name">Teliti approvals: company</field>
        <field name="model_id" ref="model_teliti_approval"/>
        <field name="domain_force">[('company_id', 'in', company_ids)]</field>
    </record>

    <record id="approval_own" model="ir.rule">
        <field name="name">Teliti approvals: own</field>
        <field name="model_id" ref="model_teliti_approval"/>
        <field name="domain_force">[('requester_id', '=', user.id)]</field>
        <field name="groups" eval="[Command.link(ref('account.group_account_invoice'))]"/>
    </record>

    <record id="approval_all" model="ir.rule">
        <field name="name">Teliti approvals: all</field>
        <field name="model_id" ref="model_teliti_approval"/>
        <field name="domain_force">[(1, '=', 1)]</field>
        <field name="groups" eval="[Command.link(ref('group_approver')), Command.link(ref('account.group_account_manager'))]"/>
    </record>
</odoo>
