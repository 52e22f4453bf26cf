<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Steps">
        <div t-if="props.isWorking" class="o_teliti_steps small">
            <Step t-foreach="steps" t-as="step" t-key="step.id" step="step"/>
            <div class="text-muted">
                <i class="fa fa-fw fa-circle-o-notch fa-spin me-1" aria-hidden="true"/>
                <t t-if="props.run.state === 'queued'">Starting…</t>
                <t t-else="">Working…</t>
            </div>
        </div>
        <details t-elif="steps.length" class="o_teliti_steps o_teliti_fold small mb-n2">
            <summary class="text-muted"><i class="fa fa-fw fa-caret-right" aria-hidden="true"/><t t-esc="summary"/></summary>
            <div class="ms-2 my-1 ps-2 border-start">
                <Step t-foreach="steps" t-as="step" t-key="step.id" step="step"/>
                <Link resModel="'teliti.run'" resId="props.run.id"><i class="oi oi-fw oi-arrow-right me-1" aria-hidden="true"/>Open in the audit log</Link>
            </div>
        </details>
    </t>
</templates>
