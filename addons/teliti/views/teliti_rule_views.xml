<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_rule_view_list" model="ir.ui.view">
        <field name="name">teliti.rule.list</field>
        <field name="model">teliti.rule</field>
        <field name="arch" type="xml">
            <list decoration-muted="not active">
                <field name="sequence" widget="handle"/>
                <field name="name"/>
                <field name="code"/>
                <field name="tool_names"/>
                <field name="company_id" groups="base.group_multi_company"/>
                <field name="active" widget="boolean_toggle" readonly="fixed"/>
            </list>
        </field>
    </record>

    <record id="teliti_rule_view_form" model="ir.ui.view">
        <field name="name">teliti.rule.form</field>
        <field name="model">teliti.rule</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-info" role="status" invisible="not fixed">This rule is always in force.</div>
                <div class="alert alert-info" role="status" invisible="code != 'approval_limit'">Each company's limit is in Teliti's settings.</div>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <label for="name"/>
                        <h1><field name="name" widget="text" options="{'line_breaks': False}" placeholder="e.g. Only managers post"/></h1>
                    </div>
                    <group>
                        <group name="rule">
                            <field name="code" readonly="id and fixed"/>
                            <field name="company_id" groups="base.group_multi_company" readonly="fixed" placeholder="Every company"/>
                            <field name="active" widget="boolean_toggle" readonly="fixed"/>
                        </group>
                        <group name="settings">
                            <field name="tool_names" invisible="code != 'forbid_tools'" placeholder="create_entry, post_document"/>
                            <field name="exempt_group_ids" widget="many2many_tags" options="{'no_create': True}" invisible="code != 'forbid_tools'"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_rule_action" model="ir.actions.act_window">
        <field name="name">Rules</field>
        <field name="res_model">teliti.rule</field>
        <field name="path">teliti-rules</field>
        <field name="view_mode">list,form</field>
        <field name="context">{'active_test': False}</field>
    </record>
</odoo>
