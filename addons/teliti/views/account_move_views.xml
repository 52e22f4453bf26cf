<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="account_move_view_form" model="ir.ui.view">
        <field name="name">account.move.form.teliti</field>
        <field name="model">account.move</field>
        <field name="inherit_id" ref="account.view_move_form"/>
        <field name="arch" type="xml">
            <xpath expr="/form/header" position="after">
                <field name="teliti_approval_id" widget="teliti_approval_banner" class="w-100 m-0"
                       invisible="not teliti_approval_id" groups="account.group_account_invoice"/>
            </xpath>
            <div name="button_box" position="inside">
                <button name="%(teliti_run_action_of_move)d" type="action" class="oe_stat_button" icon="fa-check-square-o"
                        invisible="not teliti_run_count" groups="account.group_account_invoice">
                    <field name="teliti_run_count" widget="statinfo"/>
                </button>
            </div>
        </field>
    </record>
</odoo>
