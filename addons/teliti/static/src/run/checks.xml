<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Checks">
        <section class="o_teliti_checks">
            <h4 class="o_teliti_heading">Checks</h4>
            <ul class="list-unstyled m-0">
                <li t-foreach="rows" t-as="row" t-key="row_index" class="d-flex align-items-baseline gap-2"
                    t-att-data-name="row.name" t-att-data-status="row.status">
                    <i class="fa" t-attf-class="{{ row.icon }} {{ row.tone }}" aria-hidden="true"/>
                    <div class="flex-grow-1">
                        <div t-att-class="{ 'text-muted': row.status === 'skipped' }" t-esc="row.label"/>
                        <div t-foreach="row.messages" t-as="message" t-key="message_index" class="o_teliti_text small text-muted" t-esc="message"/>
                    </div>
                    <span class="small fw-bold" t-att-class="row.tone" t-esc="row.word"/>
                </li>
            </ul>
        </section>
    </t>
</templates>
