<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_acceptance_view_form" model="ir.ui.view">
        <field name="name">teliti.acceptance.form</field>
        <field name="model">teliti.acceptance</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">An accepted finding no longer fails an audit. It opens again if its amounts change.</p>
                <group>
                    <field name="finding_ids" invisible="1"/>
                    <field name="reason"/>
                </group>
                <footer>
                    <button name="action_accept" type="object" string="Accept" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Discard" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="teliti_acceptance_action" model="ir.actions.act_window">
        <field name="name">Accept</field>
        <field name="res_model">teliti.acceptance</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>

    <record id="teliti_audit_request_view_form" model="ir.ui.view">
        <field name="name">teliti.audit.request.form</field>
        <field name="model">teliti.audit.request</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">Leave the dates empty to audit all entries of the current company. An audit changes nothing in the books.</p>
                <group>
                    <field name="date_from"/>
                    <field name="date_to"/>
                </group>
                <footer>
                    <button name="action_run" type="object" string="Run now" class="btn-primary" data-hotkey="q" default_focus="1"/>
                    <button special="cancel" string="Discard" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="teliti_audit_request_action" model="ir.actions.act_window">
        <field name="name">Audit the books</field>
        <field name="res_model">teliti.audit.request</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
        <field name="context">{'dialog_size': 'medium'}</field>
    </record>

    <record id="teliti_finding_view_list" model="ir.ui.view">
        <field name="name">teliti.finding.list</field>
        <field name="model">teliti.finding</field>
        <field name="arch" type="xml">
            <list create="false" edit="false" delete="false" duplicate="false" export_xlsx="false" decoration-muted="state != 'open'">
                <header>
                    <button name="%(teliti_audit_request_action)d" type="action" string="Run now" class="btn-primary" display="always"/>
                    <button name="%(teliti_acceptance_action)d" type="action" string="Accept"/>
                    <button name="action_download" type="object" string="Download XLSX"/>
                </header>
                <field name="currency_id" column_invisible="True"/>
                <field name="severity" widget="badge" decoration-danger="severity == 'error'" decoration-warning="severity == 'warning'" width="95px"/>
                <field name="date"/>
                <field name="move_id" width="150px"/>
                <field name="journal_id" optional="hide"/>
                <field name="check_id" width="160px"/>
                <field name="message"/>
                <field name="expected" invisible="not expected and not found" optional="show" width="140px"/>
                <field name="found" invisible="not expected and not found" optional="show" width="140px"/>
                <field name="company_id" groups="base.group_multi_company" optional="hide"/>
                <field name="state" widget="badge" decoration-info="state == 'open'" decoration-success="state == 'closed'" width="90px"/>
            </list>
        </field>
    </record>

    <record id="teliti_finding_view_form" model="ir.ui.view">
        <field name="name">teliti.finding.form</field>
        <field name="model">teliti.finding</field>
        <field name="arch" type="xml">
            <form create="false" edit="false" delete="false" duplicate="false">
                <header>
                    <button name="action_open_entry" type="object" string="Open Entry" class="btn-primary" invisible="not move_id"/>
                    <button name="%(teliti_acceptance_action)d" type="action" string="Accept" invisible="state != 'open' or not can_accept"/>
                    <button name="action_reopen" type="object" string="Reopen" invisible="state != 'accepted' or not can_accept"/>
                    <field name="state" widget="statusbar" statusbar_visible="open,closed"/>
                </header>
                <sheet>
                    <field name="severity" widget="badge" decoration-danger="severity == 'error'" decoration-warning="severity == 'warning'"/>
                    <h1><field name="display_name"/></h1>
                    <field name="message" class="fs-4 mb-3"/>
                    <group>
                        <group>
                            <field name="currency_id" invisible="1"/>
                            <field name="move_id" invisible="not move_id"/>
                            <field name="journal_id" invisible="not journal_id" options="{'no_open': True}"/>
                            <field name="date"/>
                            <field name="expected" invisible="not expected and not found"/>
                            <field name="found" invisible="not expected and not found"/>
                        </group>
                        <group>
                            <field name="company_id" groups="base.group_multi_company"/>
                            <field name="raised_by_id"/>
                            <field name="seen_by_id"/>
                            <field name="closed_by_id" invisible="not closed_by_id"/>
                            <field name="accepted_by_id" widget="many2one_avatar_user" invisible="not reason"/>
                            <field name="accepted_on" invisible="not reason"/>
                        </group>
                    </group>
                    <group>
                        <field name="advice"/>
                        <field name="reason" invisible="not reason"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_finding_view_pivot" model="ir.ui.view">
        <field name="name">teliti.finding.pivot</field>
        <field name="model">teliti.finding</field>
        <field name="arch" type="xml">
            <pivot>
                <field name="check_id" type="row"/>
                <field name="severity" type="col"/>
            </pivot>
        </field>
    </record>

    <record id="teliti_finding_view_graph" model="ir.ui.view">
        <field name="name">teliti.finding.graph</field>
        <field name="model">teliti.finding</field>
        <field name="arch" type="xml">
            <graph type="bar">
                <field name="check_id"/>
                <field name="severity"/>
            </graph>
        </field>
    </record>

    <record id="teliti_finding_view_search" model="ir.ui.view">
        <field name="name">teliti.finding.search</field>
        <field name="model">teliti.finding</field>
        <field name="arch" type="xml">
            <search>
                <field name="move_id"/>
                <field name="check_id"/>
                <field name="journal_id"/>
                <filter name="open" string="Open" domain="[('state', '=', 'open')]"/>
                <filter name="accepted" string="Accepted" domain="[('state', '=', 'accepted')]"/>
                <filter name="closed" string="Closed" domain="[('state', '=', 'closed')]"/>
                <separator/>
                <filter name="errors" string="Errors" domain="[('severity', '=', 'error')]"/>
                <filter name="warnings" string="Warnings" domain="[('severity', '=', 'warning')]"/>
                <separator/>
                <filter name="date" string="Date" date="date"/>
                <group>
                    <filter name="by_check" string="Check" context="{'group_by': 'check_id'}"/>
                    <filter name="by_journal" string="Journal" context="{'group_by': 'journal_id'}"/>
                    <filter name="by_month" string="Date" context="{'group_by': 'date:month'}"/>
                    <filter name="by_audit" string="Raised By" context="{'group_by': 'raised_by_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="teliti_finding_action" model="ir.actions.act_window">
        <field name="name">Findings</field>
        <field name="res_model">teliti.finding</field>
        <field name="path">teliti-findings</field>
        <field name="view_mode">list,pivot,graph,form</field>
        <field name="context">{'search_default_open': True}</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">No findings</p>
            <p>Teliti audits the books each night. Under Audits you see whether the last one finished.</p>
        </field>
    </record>
</odoo>
