<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="audit_company" model="ir.rule">
        <field name="name">Teliti audits: company</field>
        <field name="model_id" ref="model_teliti_audit"/>
        <field name="domain_force">[('company_id', 'in', company_ids)]</field>
    </record>

    <record id="audit_step_company" model="ir.rule">
        <field name="name">Teliti audit steps: company</field>
        <field name="model_id" ref="model_teliti_audit_step"/>
        <field name="domain_force">[('audit_id.company_id', 'in', company_ids)]</field>
    </record>

    <record id="finding_company" model="ir.rule">
        <field name="name">Teliti findings: company</field>
        <field name="model_id" ref="model_teliti_finding"/>
        <field name="domain_force">[('company_id', 'in', company_ids)]</field>
    </record>

    <record id="posting_company" model="ir.rule">
        <field name="name">Teliti postings: company</field>
        <field name="model_id" ref="model_teliti_posting"/>
        <field name="domain_force">[('move_id.company_id', 'in', company_ids)]</field>
    </record>

    <record id="audit_request_own" model="ir.rule">
        <field name="name">Teliti audit requests: own</field>
        <field name="model_id" ref="model_teliti_audit_request"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>

    <record id="acceptance_own" model="ir.rule">
        <field name="name">Teliti acceptances: own</field>
        <field name="model_id" ref="model_teliti_acceptance"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>

    <record id="download_own" model="ir.rule">
        <field name="name">Teliti downloads: own</field>
        <field name="model_id" ref="model_teliti_download"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>

    <record id="routine_company" model="ir.rule">
        <field name="name">Teliti routines: company</field>
        <field name="model_id" ref="model_teliti_routine"/>
        <field name="domain_force">['|', ('owner_id', '=', False), ('owner_id.company_ids', 'in', company_ids)]</field>
    </record>

    <record id="routine_step_company" model="ir.rule">
        <field name="name">Teliti routine steps: company</field>
        <field name="model_id" ref="model_teliti_routine_step"/>
        <field name="domain_force">['|', ('routine_id.owner_id', '=', False), ('routine_id.owner_id.company_ids', 'in', company_ids)]</field>
    </record>

    <record id="routine_input_company" model="ir.rule">
        <field name="name">Teliti routine inputs: company</field>
        <field name="model_id" ref="model_teliti_routine_input"/>
        <field name="domain_force">['|', ('step_id.routine_id.owner_id', '=', False), ('step_id.routine_id.owner_id.company_ids', 'in', company_ids)]</field>
    </record>

    <record id="routine_version_company" model="ir.rule">
        <field name="name">Teliti routine versions: company</field>
        <field name="model_id" ref="model_teliti_routine_version"/>
        <field name="domain_force">['|', ('routine_id.owner_id', '=', False), ('routine_id.owner_id.company_ids', 'in', company_ids)]</field>
    </record>

    <record id="schedule_company" model="ir.rule">
        <field name="name">Teliti schedules: company</field>
        <field name="model_id" ref="model_teliti_schedule"/>
        <field name="domain_force">['|', ('routine_id.owner_id', '=', False), ('routine_id.owner_id.company_ids', 'in', company_ids)]</field>
    </record>
</odoo>
