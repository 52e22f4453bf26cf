<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_audit_view_list" model="ir.ui.view">
        <field name="name">teliti.audit.list</field>
        <field name="model">teliti.audit</field>
        <field name="arch" type="xml">
            <list create="false" edit="false" delete="false" duplicate="false">
                <header>
                    <button name="%(teliti_audit_request_action)d" type="action" string="Run now" class="btn-primary" display="always"/>
                </header>
                <field name="create_date" string="Date"/>
                <field name="period"/>
                <field name="company_id" groups="base.group_multi_company"/>
                <field name="user_id" widget="many2one_avatar_user"/>
                <field name="entries"/>
                <field name="errors"/>
                <field name="warnings"/>
                <field name="new_findings"/>
                <field name="state" widget="badge" decoration-success="state == 'pass'" decoration-danger="state == 'fail'"
                       decoration-warning="state == 'incomplete'" decoration-info="state == 'running'"/>
            </list>
        </field>
    </record>

    <record id="teliti_audit_view_form" model="ir.ui.view">
        <field name="name">teliti.audit.form</field>
        <field name="model">teliti.audit</field>
        <field name="arch" type="xml">
            <form create="false" edit="false" delete="false" duplicate="false">
                <header>
                    <button name="action_download" type="object" string="Download XLSX" invisible="state == 'running'"/>
                </header>
                <div class="alert alert-info" role="status" invisible="state != 'running'">This audit goes on in the background. Reload the page to see how far it is.</div>
                <div class="alert alert-warning" role="status" invisible="state != 'incomplete'">Not every check finished, so the books may hold faults that are not listed.</div>
                <sheet>
                    <div class="oe_button_box" name="button_box">
                        <button name="action_new_findings" type="object" class="oe_stat_button" icon="fa-star" invisible="not new_findings">
                            <field name="new_findings" widget="statinfo"/>
                        </button>
                        <button name="action_findings" type="object" class="oe_stat_button" icon="fa-list" string="Findings"/>
                    </div>
                    <widget name="web_ribbon" title="PASS" invisible="state != 'pass'"/>
                    <widget name="web_ribbon" title="FAIL" bg_color="text-bg-danger" invisible="state != 'fail'"/>
                    <widget name="web_ribbon" title="Incomplete" bg_color="text-bg-warning" invisible="state != 'incomplete'"/>
                    <h1><field name="display_name"/></h1>
                    <group>
                        <group>
                            <field name="period"/>
                            <field name="company_id" groups="base.group_multi_company"/>
                            <field name="create_date" string="Date"/>
                            <field name="user_id" widget="many2one_avatar_user"/>
                        </group>
                        <group>
                            <field name="entries"/>
                            <field name="errors" invisible="state == 'running'"/>
                            <field name="warnings" invisible="state == 'running'"/>
                            <field name="run_id" groups="account.group_account_manager"/>
                        </group>
                    </group>
                    <field name="step_ids">
                        <list no_open="True" decoration-muted="state in ('off', 'skipped')">
                            <field name="check_id"/>
                            <field name="state" widget="badge" decoration-success="state == 'passed'" decoration-danger="state == 'failed'"
                                   decoration-warning="state in ('crashed', 'cut_off')" width="120px"/>
                            <field name="errors" invisible="not errors"/>
                            <field name="warnings" invisible="not warnings"/>
                            <field name="note"/>
                            <field name="seconds" optional="hide"/>
                        </list>
                    </field>
                </sheet>
                <chatter/>
            </form>
        </field>
    </record>

    <record id="teliti_audit_action" model="ir.actions.act_window">
        <field name="name">Audits</field>
        <field name="res_model">teliti.audit</field>
        <field name="path">teliti-audits</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">No audit has run yet</p>
            <p>The first one runs tonight, or when you press Run now.</p>
        </field>
    </record>

    <record id="teliti_audit_check_view_list" model="ir.ui.view">
        <field name="name">teliti.audit.check.list</field>
        <field name="model">teliti.audit.check</field>
        <field name="arch" type="xml">
            <list editable="bottom" create="false" delete="false" duplicate="false" decoration-muted="not enabled">
                <field name="enabled" widget="boolean_toggle"/>
                <field name="name" readonly="1" width="220px"/>
                <field name="advice"/>
            </list>
        </field>
    </record>

    <record id="teliti_audit_check_action" model="ir.actions.act_window">
        <field name="name">Audit Checks</field>
        <field name="res_model">teliti.audit.check</field>
        <field name="path">teliti-audit-checks</field>
        <field name="view_mode">list</field>
    </record>
</odoo>
