<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.ModelTest">
        <t t-set="outcome" t-value="state.outcome?.url === url and state.outcome"/>
        <button type="button" class="btn btn-secondary mt-2" t-att-disabled="state.testing" t-on-click="test">
            <i class="fa fa-fw me-1" t-att-class="state.testing ? 'fa-circle-o-notch fa-spin' : 'fa-plug'" aria-hidden="true"/>Test Connection
        </button>
        <button t-if="builtinUrl" type="button" class="btn btn-link mt-2" t-on-click="useBuiltin">Use the built-in model</button>
        <div role="status">
            <div t-if="outcome" class="d-flex align-items-baseline gap-2 mt-2" t-att-class="outcome.ok ? 'text-success' : 'text-danger'">
                <i class="fa" t-att-class="outcome.ok ? 'fa-check-circle' : 'fa-exclamation-circle'" aria-hidden="true"/>
                <span class="o_teliti_text" t-esc="outcome.message"/>
            </div>
        </div>
        <div t-if="outcome and (outcome.models.length > 1 or !outcome.ok)" class="o_teliti_models list-group mt-2">
            <t t-foreach="outcome.models" t-as="model" t-key="model_index">
                <button type="button" class="list-group-item list-group-item-action o_teliti_text" t-att-class="{ active: model === outcome.model }" t-att-aria-pressed="model === outcome.model ? 'true' : 'false'" t-on-click="() => this.pick(model)" t-esc="model"/>
            </t>
        </div>
    </t>
</templates>
