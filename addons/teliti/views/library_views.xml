<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_document_view_list" model="ir.ui.view">
        <field name="name">teliti.document.list</field>
        <field name="model">teliti.document</field>
        <field name="arch" type="xml">
            <list js_class="teliti_documents" duplicate="0">
                <field name="name"/>
                <field name="user_id" widget="many2one_avatar_user"/>
                <field name="company_id" groups="base.group_multi_company" optional="show"/>
                <field name="shared"/>
                <field name="page_count"/>
                <field name="create_date" string="Uploaded"/>
                <field name="state" widget="badge" decoration-success="state == 'ready'" decoration-danger="state == 'failed'" decoration-info="state in ('queued', 'indexing')"/>
            </list>
        </field>
    </record>

    <record id="teliti_document_view_form" model="ir.ui.view">
        <field name="name">teliti.document.form</field>
        <field name="model">teliti.document</field>
        <field name="arch" type="xml">
            <form js_class="teliti_document" duplicate="0">
                <header invisible="not id">
                    <button name="action_read_again" type="object" string="Read Again" invisible="not is_own or state not in ('ready', 'failed')"/>
                    <field name="state" widget="statusbar" statusbar_visible="queued,indexing,ready"/>
                </header>
                <div class="alert alert-danger" role="alert" invisible="state != 'failed'"><field name="reason" class="m-0"/></div>
                <sheet>
                    <div class="oe_title">
                        <label for="name"/>
                        <h1><field name="name" readonly="not is_own" placeholder="e.g. Travel policy"/></h1>
                    </div>
                    <group>
                        <group>
                            <field name="file" filename="file_name" readonly="not is_own" options="{'accepted_file_extensions': '.pdf,.docx,.txt,.md'}"/>
                            <field name="file_name" invisible="1"/>
                            <field name="shared" string="Shared with the Company" readonly="not is_own"/>
                            <field name="company_id" groups="base.group_multi_company" readonly="not is_own" options="{'no_create': True}"/>
                        </group>
                        <group invisible="not id">
                            <field name="user_id" widget="many2one_avatar_user"/>
                            <field name="page_count" invisible="not page_count"/>
                            <field name="blank_pages" invisible="not blank_pages"/>
                            <field name="progress" widget="progressbar" invisible="state != 'indexing'"/>
                        </group>
                    </group>
                    <field name="passage_ids" invisible="state not in ('indexing', 'ready')">
                        <list no_open="1">
                            <field name="page" width="50px"/>
                            <field name="heading" width="260px" class="text-wrap"/>
                            <field name="text"/>
                        </list>
                    </field>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_document_view_search" model="ir.ui.view">
        <field name="name">teliti.document.search</field>
        <field name="model">teliti.document</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="passage_ids" string="Text" filter_domain="[('passage_ids.text', 'ilike', self)]"/>
                <filter name="own" string="Mine" domain="[('user_id', '=', uid)]"/>
                <filter name="is_shared" string="Shared" domain="[('shared', '=', True)]"/>
                <separator/>
                <filter name="failed" string="Not Readable" domain="[('state', '=', 'failed')]"/>
            </search>
        </field>
    </record>

    <record id="teliti_document_action" model="ir.actions.act_window">
        <field name="name">Documents</field>
        <field name="res_model">teliti.document</field>
        <field name="path">teliti-documents</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Upload your policies and tax notes</p>
            <p>Teliti answers from them with the passage and its page. A document is yours alone until you share it.</p>
        </field>
    </record>

    <menuitem id="teliti_document_menu" parent="teliti_menu" action="teliti_document_action" sequence="14"/>
</odoo>
