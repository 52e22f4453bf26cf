<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Approval">
        <div class="o_teliti_approval alert d-flex align-items-baseline gap-2 m-0 px-3 py-2" t-att-class="standing.alert">
            <i class="fa" t-att-class="standing.icon" aria-hidden="true"/>
            <span class="o_teliti_text flex-grow-1 fw-bold" t-esc="standing.text"/>
            <Link resModel="'teliti.approval'" resId="props.approval.id" class="'alert-link'">Details</Link>
        </div>
    </t>
</templates>
