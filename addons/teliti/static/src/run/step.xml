<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Step">
        <t t-set="step" t-value="props.step"/>
        <details class="o_teliti_step o_teliti_fold mb-1" t-on-toggle="loadDetail">
            <summary class="text-muted" title="Show details">
                <i class="fa fa-fw me-1" t-att-class="icon" aria-hidden="true"/>
                <t t-esc="step.words"/>
                <span t-if="step.ending === 'stopped'" class="ms-1">(stopped)</span>
                <span t-elif="step.ending === 'skipped'" class="ms-1">(skipped)</span>
                <span t-elif="step.ending === 'undone'" class="ms-1">(undone)</span>
            </summary>
            <div t-if="state.detail" class="o_teliti_detail o_teliti_text font-monospace smaller bg-100 rounded p-2 mt-1 overflow-auto" tabindex="0" t-esc="state.detail"/>
            <div t-elif="state.detail === ''" class="text-muted fst-italic ms-4">No details</div>
        </details>
    </t>
</templates>
