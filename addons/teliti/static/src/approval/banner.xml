<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Banner">
        <div class="o_teliti_banner alert alert-warning d-flex flex-wrap align-items-center gap-3 w-100 mb-2" role="status">
            <div class="flex-grow-1">
                <div>
                    <i class="fa fa-clock-o me-2" aria-hidden="true"/>
                    <strong>Waiting for approval</strong>
                    <span t-if="approval" class="d-block d-md-inline ms-md-3" t-esc="requestedBy"/>
                </div>
                <dl t-if="approval" class="d-flex flex-wrap column-gap-4 row-gap-1 mt-2 mb-0">
                    <div t-foreach="figures" t-as="figure" t-key="figure_index">
                        <dt class="small fw-normal" t-esc="figure.label"/>
                        <dd class="m-0 fw-bold text-nowrap" t-esc="figure.text"/>
                    </div>
                </dl>
                <div t-if="props.record.dirty" class="mt-2">If you save changes to this draft, the request for approval lapses.</div>
            </div>
            <Decision t-if="approval?.can_decide" record="props.record" approvalId="approval.id"/>
        </div>
    </t>
</templates>
