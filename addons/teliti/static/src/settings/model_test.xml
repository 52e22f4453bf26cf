<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.ModelTest">
        <button type="button" class="btn btn-secondary mt-2" t-att-disabled="state.testing" t-on-click="test">
            <i class="fa fa-fw me-1" t-att-class="state.testing ? 'fa-circle-o-notch fa-spin' : 'fa-plug'" aria-hidden="true"/>Test Connection
        </button>
        <div role="status">
            <div t-if="state.outcome?.url === url" class="d-flex align-items-baseline gap-2 mt-2" t-att-class="state.outcome.ok ? 'text-success' : 'text-danger'">
                <i class="fa" t-att-class="state.outcome.ok ? 'fa-check-circle' : 'fa-times-circle'" aria-hidden="true"/>
                <span class="o_teliti_text" t-esc="state.outcome.message"/>
            </div>
        </div>
    </t>
</templates>
