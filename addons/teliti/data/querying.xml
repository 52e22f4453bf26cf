<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="source_invoices" model="teliti.source">
        <field name="name">Customer invoices</field>
        <field name="code">invoices</field>
        <field name="words">invoice, invoices, inv, invois, faktur, invoicing</field>
        <field name="note">without credit notes</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['out_invoice'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_total_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_bills" model="teliti.source">
        <field name="name">Vendor bills</field>
        <field name="code">bills</field>
        <field name="words">bill, bills, tagihan</field>
        <field name="note">without credit notes</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['in_invoice'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_total_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_sales" model="teliti.source">
        <field name="name">Sales</field>
        <field name="code">sales</field>
        <field name="words">sale, turnover, revenue, revenues, net sales, net revenue, sales revenue, penjualan, penjualan bersih, penjualan neto, omzet, omset, omzet bersih, omzet penjualan, omset penjualan, jualan, hasil penjualan, pendapatan penjualan, peredaran usaha, peredaran bruto</field>
        <field name="note">net of credit notes</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_untaxed_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_purchases" model="teliti.source">
        <field name="name">Purchases</field>
        <field name="code">purchases</field>
        <field name="words">purchase, purchasing, net purchases, procurement, pembelian, pembelian bersih, belanja, belanjaan, pembelanjaan, kulakan, pengadaan</field>
        <field name="note">net of credit notes</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['in_invoice', 'in_refund', 'in_receipt'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_untaxed_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_customer_credit_notes" model="teliti.source">
        <field name="name">Customer credit notes</field>
        <field name="code">customer_credit_notes</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['out_refund'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_total_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_vendor_credit_notes" model="teliti.source">
        <field name="name">Vendor credit notes</field>
        <field name="code">vendor_credit_notes</field>
        <field name="words">debit note, debit notes, nota debit, nota debet</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[('move_type', 'in', ['in_refund'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'invoice_date', 'invoice_date_due', 'amount_total_signed', 'amount_untaxed_signed', 'amount_residual_signed', 'payment_state', 'journal_id', 'currency_id', 'invoice_user_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="amount_field_id" ref="account.field_account_move__amount_total_signed"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_payments_in" model="teliti.source">
        <field name="name">Payments received</field>
        <field name="code">payments_in</field>
        <field name="words">collections, receipts, cash receipts, cash in, money in, penerimaan, penerimaan kas, penerimaan pembayaran, uang masuk, duit masuk, dana masuk, kas masuk</field>
        <field name="model_id" ref="account.model_account_payment"/>
        <field name="domain">[('payment_type', '=', 'inbound')]</field>
        <field name="field_ids" search="[('model', '=', 'account.payment'), ('name', 'in', ['name', 'partner_id', 'partner_type', 'journal_id', 'currency_id', 'memo'])]"/>
        <field name="date_field_id" ref="account.field_account_payment__date"/>
        <field name="amount_field_id" ref="account.field_account_payment__amount_company_currency_signed"/>
        <field name="state_field_id" ref="account.field_account_payment__state"/>
        <field name="posted_states">in_process, paid</field>
    </record>

    <record id="source_payments_out" model="teliti.source">
        <field name="name">Payments made</field>
        <field name="code">payments_out</field>
        <field name="words">disbursements, cash out, money out, uang keluar, duit keluar, dana keluar, kas keluar, pengeluaran kas</field>
        <field name="model_id" ref="account.model_account_payment"/>
        <field name="domain">[('payment_type', '=', 'outbound')]</field>
        <field name="field_ids" search="[('model', '=', 'account.payment'), ('name', 'in', ['name', 'partner_id', 'partner_type', 'journal_id', 'currency_id', 'memo'])]"/>
        <field name="date_field_id" ref="account.field_account_payment__date"/>
        <field name="amount_field_id" ref="account.field_account_payment__amount_company_currency_signed"/>
        <field name="state_field_id" ref="account.field_account_payment__state"/>
        <field name="posted_states">in_process, paid</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_receivables" model="teliti.source">
        <field name="name">Receivables</field>
        <field name="code">receivables</field>
        <field name="words">receivable, account receivable, accounts receivable, trade receivables, AR, A/R, debtors, debtor, piutang, piutang usaha, piutang dagang</field>
        <field name="note">trade accounts</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id.account_type', '=', 'asset_receivable'), ('account_id.non_trade', '=', False)]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id', 'date_maturity', 'balance'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__amount_residual"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_payables" model="teliti.source">
        <field name="name">Payables</field>
        <field name="code">payables</field>
        <field name="words">payable, account payable, accounts payable, trade payables, AP, A/P, creditors, creditor, debt, debts, hutang, hutang usaha, hutang dagang</field>
        <field name="note">trade accounts</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id.account_type', '=', 'liability_payable'), ('account_id.non_trade', '=', False)]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id', 'date_maturity', 'balance'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__amount_residual"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_output_ppn" model="teliti.source">
        <field name="name">Output PPN</field>
        <field name="code">output_ppn</field>
        <field name="words">output VAT, output tax, VAT out, VAT output, PPN output, PPN out, PPN keluaran, PPN keluar, pajak keluaran</field>
        <field name="note">of customer documents, net of credit notes</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('teliti_is_ppn', '=', True), ('move_id.move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_input_ppn" model="teliti.source">
        <field name="name">Input PPN</field>
        <field name="code">input_ppn</field>
        <field name="words">input VAT, input tax, VAT input, PPN input, PPN masukan, PPN masuk, pajak masukan</field>
        <field name="note">of vendor documents, net of credit notes</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('teliti_is_ppn', '=', True), ('move_id.move_type', 'in', ['in_invoice', 'in_refund', 'in_receipt'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_net_ppn" model="teliti.source">
        <field name="name">Net PPN</field>
        <field name="code">net_ppn</field>
        <field name="words">net VAT, net tax, VAT payable, PPN payable, VAT position, PPN position, VAT liability, PPN bersih, PPN neto, PPN netto, PPN net, PPN terutang, posisi PPN, selisih PPN</field>
        <field name="note">output less input, so positive is payable</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('teliti_is_ppn', '=', True), ('move_id.move_type', 'in', ['out_invoice', 'out_refund', 'out_receipt', 'in_invoice', 'in_refund', 'in_receipt'])]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_expenses" model="teliti.source">
        <field name="name">Expenses</field>
        <field name="code">expenses</field>
        <field name="words">expense, cost, costs, spending, expenditure, expenditures, biaya, beban, pengeluaran, ongkos</field>
        <field name="note">journal items on expense accounts, with the cost of goods sold</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id.account_type', 'like', 'expense')]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_income" model="teliti.source">
        <field name="name">Income</field>
        <field name="code">income</field>
        <field name="words">pendapatan, penghasilan</field>
        <field name="note">journal items on income accounts</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id.account_type', 'like', 'income')]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_profit" model="teliti.source">
        <field name="name">Profit</field>
        <field name="code">profit</field>
        <field name="words">net profit, net income, profit or loss, laba, laba bersih, untung, keuntungan, keuntungan bersih, untung atau rugi</field>
        <field name="note">income less expenses, from journal items</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">['|', ('account_id.account_type', 'like', 'income'), ('account_id.account_type', 'like', 'expense')]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">reversed</field>
    </record>

    <record id="source_cash" model="teliti.source">
        <field name="name">Cash and bank</field>
        <field name="code">cash</field>
        <field name="words">bank and cash, cash position, kas dan bank, kas bank, bank dan kas, kas dan setara kas, posisi kas</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id.account_type', '=', 'asset_cash')]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_journal_items" model="teliti.source">
        <field name="name">Journal items</field>
        <field name="code">journal_items</field>
        <field name="words">journal item, journal lines, ledger, general ledger, item jurnal, baris jurnal, buku besar</field>
        <field name="model_id" ref="account.model_account_move_line"/>
        <field name="domain">[('account_id', '!=', False)]</field>
        <field name="field_ids" search="[('model', '=', 'account.move.line'), ('name', 'in', ['name', 'ref', 'partner_id', 'account_id', 'journal_id', 'debit', 'credit', 'product_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move_line__date"/>
        <field name="amount_field_id" ref="account.field_account_move_line__balance"/>
        <field name="state_field_id" ref="account.field_account_move_line__parent_state"/>
        <field name="posted_states">posted</field>
        <field name="sign">natural</field>
    </record>

    <record id="source_entries" model="teliti.source">
        <field name="name">Journal entries</field>
        <field name="code">entries</field>
        <field name="words">journal entry, entries, entri jurnal, ayat jurnal</field>
        <field name="note">of every journal</field>
        <field name="model_id" ref="account.model_account_move"/>
        <field name="domain">[]</field>
        <field name="field_ids" search="[('model', '=', 'account.move'), ('name', 'in', ['name', 'ref', 'commercial_partner_id', 'journal_id'])]"/>
        <field name="date_field_id" ref="account.field_account_move__date"/>
        <field name="state_field_id" ref="account.field_account_move__state"/>
        <field name="posted_states">posted</field>
    </record>

    <record id="source_customers" model="teliti.source">
        <field name="name">Customers</field>
        <field name="code">customers</field>
        <field name="note">contacts marked as customers</field>
        <field name="model_id" ref="base.model_res_partner"/>
        <field name="domain">[('customer_rank', '&gt;', 0), ('parent_id', '=', False)]</field>
        <field name="field_ids" search="[('model', '=', 'res.partner'), ('name', 'in', ['name', 'city', 'state_id', 'country_id', 'email', 'phone', 'vat', 'is_company'])]"/>
    </record>

    <record id="source_vendors" model="teliti.source">
        <field name="name">Vendors</field>
        <field name="code">vendors</field>
        <field name="note">contacts marked as vendors</field>
        <field name="model_id" ref="base.model_res_partner"/>
        <field name="domain">[('supplier_rank', '&gt;', 0), ('parent_id', '=', False)]</field>
        <field name="field_ids" search="[('model', '=', 'res.partner'), ('name', 'in', ['name', 'city', 'state_id', 'country_id', 'email', 'phone', 'vat', 'is_company'])]"/>
    </record>

    <record id="source_contacts" model="teliti.source">
        <field name="name">Contacts</field>
        <field name="code">contacts</field>
        <field name="model_id" ref="base.model_res_partner"/>
        <field name="domain">[]</field>
        <field name="field_ids" search="[('model', '=', 'res.partner'), ('name', 'in', ['name', 'city', 'state_id', 'country_id', 'email', 'phone', 'vat', 'is_company'])]"/>
    </record>
</odoo>
