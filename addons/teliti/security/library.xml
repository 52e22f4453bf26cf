<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="access_library_document" model="ir.model.access">
        <field name="name">teliti.document</field>
        <field name="model_id" ref="model_teliti_document"/>
        <field name="group_id" ref="account.group_account_invoice"/>
        <field name="perm_read" eval="True"/>
        <field name="perm_write" eval="True"/>
        <field name="perm_create" eval="True"/>
        <field name="perm_unlink" eval="True"/>
    </record>

    <record id="access_library_passage" model="ir.model.access">
        <field name="name">teliti.passage</field>
        <field name="model_id" ref="model_teliti_passage"/>
        <field name="group_id" ref="account.group_account_invoice"/>
        <field name="perm_read" eval="True"/>
    </record>

    <record id="access_library_shard" model="ir.model.access">
        <field name="name">teliti.shard</field>
        <field name="model_id" ref="model_teliti_shard"/>
        <field name="group_id" ref="account.group_account_invoice"/>
        <field name="perm_read" eval="True"/>
    </record>

    <record id="document_visible" model="ir.rule">
        <field name="name">Teliti documents: own or shared, in their company</field>
        <field name="model_id" ref="model_teliti_document"/>
        <field name="domain_force">[('company_id', 'in', company_ids), '|', ('shared', '=', True), ('user_id', '=', user.id)]</field>
    </record>

    <record id="document_changed" model="ir.rule">
        <field name="name">Teliti documents: changed by their owner</field>
        <field name="model_id" ref="model_teliti_document"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
        <field name="perm_read" eval="False"/>
        <field name="perm_unlink" eval="False"/>
    </record>

    <!-- Else a shared policy of someone who has left would be quoted for ever. -->
    <record id="document_deleted" model="ir.rule">
        <field name="name">Teliti documents: deleted by their owner, or by a manager if shared</field>
        <field name="model_id" ref="model_teliti_document"/>
        <field name="domain_force">[] if user.has_group('account.group_account_manager') else [('user_id', '=', user.id)]</field>
        <field name="perm_read" eval="False"/>
        <field name="perm_write" eval="False"/>
        <field name="perm_create" eval="False"/>
    </record>

    <record id="passage_visible" model="ir.rule">
        <field name="name">Teliti passages: as their document</field>
        <field name="model_id" ref="model_teliti_passage"/>
        <field name="domain_force">[('document_id.company_id', 'in', company_ids), '|', ('document_id.shared', '=', True), ('document_id.user_id', '=', user.id)]</field>
    </record>

    <record id="shard_visible" model="ir.rule">
        <field name="name">Teliti index: as its document</field>
        <field name="model_id" ref="model_teliti_shard"/>
        <field name="domain_force">[('document_id.company_id', 'in', company_ids), '|', ('document_id.shared', '=', True), ('document_id.user_id', '=', user.id)]</field>
    </record>
</odoo>
