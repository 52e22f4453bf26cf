<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Document">
        <t t-set="document" t-value="props.document"/>
        <section class="o_teliti_document border rounded p-2">
            <div class="d-flex align-items-baseline justify-content-between gap-2">
                <Link t-if="document.now" resModel="'account.move'" resId="document.id" class="'o_teliti_text fw-bold'"><t t-esc="document.now.name"/></Link>
                <span t-else="" class="o_teliti_text fw-bold" t-esc="document.label"/>
                <span class="badge rounded-pill" t-att-class="state.badge" t-esc="state.word"/>
            </div>
            <div class="o_teliti_text small text-muted" t-esc="summary"/>
            <details t-if="document.lines.length" class="o_teliti_fold mt-1 small" t-att-open="props.unfolded">
                <summary class="text-muted"><i class="fa fa-fw fa-caret-right" aria-hidden="true"/>Journal lines</summary>
                <table class="o_teliti_lines w-100">
                    <thead>
                        <tr>
                            <th scope="col" class="py-1">Account</th>
                            <th scope="col" class="o_teliti_amount ps-2">Debit</th>
                            <th scope="col" class="o_teliti_amount ps-2">Credit</th>
                        </tr>
                    </thead>
                    <tbody>
                        <tr t-foreach="document.lines" t-as="line" t-key="line_index" class="border-top align-baseline">
                            <td class="py-1" t-att-title="line.label">
                                <span class="text-muted me-1" t-esc="line.account"/><wbr/><t t-esc="line.account_name"/>
                            </td>
                            <td class="o_teliti_amount ps-2" t-esc="amount(line.debit)"/>
                            <td class="o_teliti_amount ps-2" t-esc="amount(line.credit)"/>
                        </tr>
                    </tbody>
                </table>
            </details>
        </section>
    </t>
</templates>
