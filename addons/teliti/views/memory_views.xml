<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_memory_view_list" model="ir.ui.view">
        <field name="name">teliti.memory.list</field>
        <field name="model">teliti.memory</field>
        <field name="arch" type="xml">
            <list decoration-muted="obstacle" duplicate="0">
                <field name="kind"/>
                <field name="words"/>
                <field name="partner_id"/>
                <field name="account_id"/>
                <field name="source"/>
                <field name="taught_by_id" widget="many2one_avatar_user"/>
                <field name="taught_on"/>
                <field name="obstacle" optional="show"/>
                <field name="company_id" groups="base.group_multi_company" optional="show"/>
            </list>
        </field>
    </record>

    <record id="teliti_memory_view_form" model="ir.ui.view">
        <field name="name">teliti.memory.form</field>
        <field name="model">teliti.memory</field>
        <field name="arch" type="xml">
            <form duplicate="0">
                <div class="alert alert-warning" role="status" invisible="not obstacle">
                    Teliti passes over this memory. <field name="obstacle" class="d-inline"/>
                </div>
                <sheet>
                    <group>
                        <group name="fact">
                            <field name="kind" widget="radio" readonly="id"/>
                            <field name="words" invisible="kind == 'usual'" required="kind != 'usual'" placeholder="e.g. Big Blue"/>
                            <field name="partner_id" options="{'no_create': True}" required="kind == 'usual'" invisible="kind != 'usual' and account_id and not partner_id"/>
                            <field name="account_id" options="{'no_create': True}" required="kind == 'usual'" invisible="kind != 'usual' and partner_id and not account_id"/>
                            <field name="company_id" groups="base.group_multi_company" readonly="id" options="{'no_create': True}"/>
                        </group>
                        <group name="origin" invisible="not id">
                            <field name="source"/>
                            <field name="bills" invisible="source != 'learnt'"/>
                            <field name="taught_by_id" invisible="not taught_by_id" widget="many2one_avatar_user"/>
                            <field name="taught_on"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_memory_view_search" model="ir.ui.view">
        <field name="name">teliti.memory.search</field>
        <field name="model">teliti.memory</field>
        <field name="arch" type="xml">
            <search>
                <field name="display_name" string="Memory"/>
                <field name="words"/>
                <field name="partner_id"/>
                <field name="account_id"/>
                <field name="taught_by_id"/>
                <filter name="usual" string="Usual Accounts" domain="[('kind', '=', 'usual')]"/>
                <filter name="nicknames" string="Nicknames" domain="[('kind', '=', 'nickname')]"/>
                <filter name="answers" string="Earlier Answers" domain="[('kind', '=', 'answer')]"/>
                <separator/>
                <filter name="mine" string="Taught by Me" domain="[('taught_by_id', '=', uid)]"/>
                <filter name="learnt" string="Learnt from Bills" domain="[('source', '=', 'learnt')]"/>
                <group>
                    <filter name="by_kind" string="Kind" context="{'group_by': 'kind'}"/>
                    <filter name="by_partner" string="Partner" context="{'group_by': 'partner_id'}"/>
                    <filter name="by_account" string="Account" context="{'group_by': 'account_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="teliti_memory_action" model="ir.actions.act_window">
        <field name="name">Memory</field>
        <field name="res_model">teliti.memory</field>
        <field name="path">teliti-memory</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Teliti remembers nothing yet</p>
            <p>It learns vendors' usual accounts from posted bills, and keeps the nicknames and answers that you give it.</p>
        </field>
    </record>

    <menuitem id="teliti_memory_menu" parent="teliti_menu" action="teliti_memory_action" sequence="28"/>
</odoo>
