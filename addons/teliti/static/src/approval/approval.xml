<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Approval">
        <div class="o_teliti_approval alert alert-warning m-0 px-3 py-2">
            <div class="d-flex align-items-baseline gap-2">
                <i class="fa fa-clock-o" aria-hidden="true"/>
                <span class="flex-grow-1 fw-bold">Waiting for approval</span>
                <Link resModel="'teliti.approval'" resId="props.approval.id" class="'alert-link text-decoration-underline'">Details</Link>
            </div>
            <div t-if="props.approval.note" class="o_teliti_text" t-esc="props.approval.note"/>
        </div>
    </t>
</templates>
