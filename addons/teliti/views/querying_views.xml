<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_source_view_list" model="ir.ui.view">
        <field name="name">teliti.source.list</field>
        <field name="model">teliti.source</field>
        <field name="arch" type="xml">
            <list decoration-muted="not active">
                <field name="sequence" widget="handle"/>
                <field name="name"/>
                <field name="code" optional="hide"/>
                <field name="model_id"/>
                <field name="note"/>
                <field name="active" widget="boolean_toggle"/>
            </list>
        </field>
    </record>

    <record id="teliti_source_view_form" model="ir.ui.view">
        <field name="name">teliti.source.form</field>
        <field name="model">teliti.source</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <label for="name"/>
                        <h1><field name="name" placeholder="e.g. Sales orders"/></h1>
                    </div>
                    <group>
                        <group name="source">
                            <field name="model_id" options="{'no_create': True}"/>
                            <field name="code" placeholder="e.g. sales_orders"/>
                            <field name="words" placeholder="e.g. sales order, pesanan"/>
                            <field name="note"/>
                            <field name="active" widget="boolean_toggle"/>
                        </group>
                        <group name="defaults" invisible="not model_id">
                            <field name="date_field_id" options="{'no_create': True, 'no_open': True}"/>
                            <field name="amount_field_id" options="{'no_create': True, 'no_open': True}"/>
                            <field name="sign" invisible="not amount_field_id"/>
                            <field name="state_field_id" options="{'no_create': True, 'no_open': True}"/>
                            <field name="posted_states" invisible="not state_field_id" required="state_field_id" placeholder="e.g. sale"/>
                        </group>
                    </group>
                    <group name="limits" invisible="not model_id">
                        <field name="model_name" invisible="1"/> <!-- The filter's editor needs it. -->
                        <field name="field_ids" widget="many2many_tags" options="{'no_create': True}"/>
                        <field name="domain" widget="domain" options="{'model': 'model_name'}"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_source_action" model="ir.actions.act_window">
        <field name="name">Data Sources</field>
        <field name="res_model">teliti.source</field>
        <field name="path">teliti-sources</field>
        <field name="view_mode">list,form</field>
        <field name="context">{'active_test': False}</field>
    </record>

    <menuitem id="teliti_source_menu" parent="configuration_menu" action="teliti_source_action" sequence="16" groups="base.group_system"/>
</odoo>
