<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_approval_view_list" model="ir.ui.view">
        <field name="name">teliti.approval.list</field>
        <field name="model">teliti.approval</field>
        <field name="arch" type="xml">
            <list create="false" edit="false" delete="false" duplicate="false">
                <field name="currency_id" column_invisible="True"/>
                <field name="create_date" string="Date"/>
                <field name="name" string="Document"/>
                <field name="partner_name"/>
                <field name="requester_id" widget="many2one_avatar_user"/>
                <field name="approver_id" widget="many2one_avatar_user" optional="show"/>
                <field name="company_id" groups="base.group_multi_company" optional="hide"/>
                <field name="ppn" optional="hide" width="160px"/>
                <field name="total" decoration-bf="True" width="160px"/>
                <field name="state" widget="badge" decoration-warning="state == 'pending'" decoration-success="state == 'approved'"
                       decoration-danger="state == 'rejected'"/>
            </list>
        </field>
    </record>

    <record id="teliti_approval_view_kanban" model="ir.ui.view">
        <field name="name">teliti.approval.kanban</field>
        <field name="model">teliti.approval</field>
        <field name="arch" type="xml">
            <kanban create="false" records_draggable="false">
                <field name="currency_id"/>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between gap-2 fw-bold">
                            <field name="partner_name" class="text-truncate"/>
                            <field name="total" widget="monetary" class="text-nowrap"/>
                        </div>
                        <field name="name" class="text-muted"/>
                        <footer>
                            <field name="requester_id" widget="many2one_avatar_user"/>
                            <field name="create_date" class="text-muted"/>
                            <field name="state" widget="badge" class="ms-auto" decoration-warning="state == 'pending'"
                                   decoration-success="state == 'approved'" decoration-danger="state == 'rejected'"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="teliti_approval_view_form" model="ir.ui.view">
        <field name="name">teliti.approval.form</field>
        <field name="model">teliti.approval</field>
        <field name="arch" type="xml">
            <form create="false" edit="false" delete="false" duplicate="false">
                <header>
                    <widget name="teliti_decision" invisible="not can_decide"/>
                    <field name="state" widget="statusbar" statusbar_visible="pending,approved"/>
                </header>
                <div class="alert alert-info" role="status" invisible="state != 'pending' or can_decide">This waits for an approver. Nobody approves their own request.</div>
                <sheet>
                    <div class="oe_title">
                        <h1><field name="name"/></h1>
                    </div>
                    <group>
                        <group>
                            <field name="partner_name" invisible="not partner_name"/>
                            <field name="currency_id" invisible="1"/>
                            <field name="company_currency_id" invisible="1"/>
                            <field name="base" string="Price before PPN" invisible="not base"/>
                            <field name="ppn" invisible="not base"/>
                            <field name="total" class="fs-3 fw-bolder"/>
                            <field name="company_total" invisible="currency_id == company_currency_id"/>
                            <field name="limit" class="text-muted"/>
                        </group>
                        <group>
                            <field name="move_id"/>
                            <field name="run_id" string="Request"/>
                            <field name="requester_id" widget="many2one_avatar_user"/>
                            <field name="create_date" string="Date"/>
                            <field name="approver_id" widget="many2one_avatar_user" invisible="not approver_id"/>
                            <field name="company_id" groups="base.group_multi_company"/>
                            <field name="reason"/>
                            <field name="outcome" invisible="not outcome"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_approval_view_search" model="ir.ui.view">
        <field name="name">teliti.approval.search</field>
        <field name="model">teliti.approval</field>
        <field name="arch" type="xml">
            <search>
                <field name="partner_name"/>
                <field name="move_id"/>
                <field name="requester_id"/>
                <field name="approver_id"/>
                <filter name="mine" string="My Requests" domain="[('requester_id', '=', uid)]"/>
                <separator/>
                <filter name="pending" string="Pending" domain="[('state', '=', 'pending')]"/>
                <filter name="approved" string="Approved" domain="[('state', '=', 'approved')]"/>
                <filter name="rejected" string="Rejected" domain="[('state', '=', 'rejected')]"/>
                <separator/>
                <filter name="date" string="Date" date="create_date"/>
                <group>
                    <filter name="by_requester" string="Requester" context="{'group_by': 'requester_id'}"/>
                    <filter name="by_state" string="Status" context="{'group_by': 'state'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="teliti_approval_action" model="ir.actions.act_window">
        <field name="name">Approvals</field>
        <field name="res_model">teliti.approval</field>
        <field name="path">teliti-approvals</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="context">{'search_default_pending': True}</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Nothing waits for approval</p>
            <p>A posting above the limit appears here until an approver decides on it.</p>
        </field>
    </record>
</odoo>
