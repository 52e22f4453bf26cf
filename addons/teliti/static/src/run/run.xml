<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Run">
        <t t-set="run" t-value="props.run"/>
        <article class="o_teliti_run d-flex flex-column gap-3 py-3" tabindex="-1" t-att-data-state="run.state"
                 t-att-data-number="run.number" t-att-aria-busy="isWorking and 'true'">
            <div t-if="askedFrom" class="align-self-end mw-100 mb-n2 small text-muted text-truncate" t-esc="askedFrom"/>
            <div class="d-flex align-items-baseline justify-content-end gap-1 ms-3">
                <button type="button" class="o_teliti_number btn btn-link btn-sm px-1 fw-normal text-muted text-nowrap" t-att-title="referTo"
                        t-att-aria-label="referTo" t-on-click="() => conversation.mention(run.number)">@<t t-esc="run.number"/></button>
                <div class="o_teliti_request o_teliti_text px-3 py-2 rounded-3 bg-200" t-esc="request"/>
            </div>
            <Resolved t-if="run.resolved.length" references="run.resolved"/>
            <t t-foreach="run.exchanges" t-as="exchange" t-key="exchange_index">
                <div class="o_teliti_text" t-att-lang="run.language" t-esc="exchange.question"/>
                <div class="o_teliti_reply o_teliti_text align-self-end ms-5 px-3 py-2 rounded-3 bg-200" t-esc="exchange.answer"/>
            </t>
            <Steps run="run" isWorking="isWorking"/>
            <div t-if="isWorking and run.streamed" class="o_teliti_streamed o_teliti_text" t-att-lang="run.language" t-esc="run.streamed"/>
            <Question t-if="run.state === 'needs_input' and run.question" t-key="run.question.text" run="run" isLast="props.isLast"/>
            <div t-elif="setback" class="alert m-0 px-3 py-2" t-att-class="setback.alert">
                <div class="fw-bold"><i class="fa me-2" t-att-class="setback.icon" aria-hidden="true"/><t t-esc="setback.title"/></div>
                <div t-if="run.answer" class="o_teliti_answer o_teliti_text" t-att-lang="run.language" t-esc="run.answer"/>
            </div>
            <div t-elif="run.answer and !isWorking" class="o_teliti_answer o_teliti_text" t-att-lang="run.language" t-esc="summary"/>
            <Approval t-foreach="run.pending_approvals" t-as="approval" t-key="approval.id" approval="approval"/>
            <button t-if="canCancel" type="button" class="o_teliti_cancel btn btn-sm btn-secondary align-self-start"
                    t-att-disabled="conversation.busy" t-on-click="cancel">Cancel request</button>
            <Result t-if="run.result and !isWorking" run="run"/>
            <Figures t-if="run.figures" figures="run.figures" currency="run.currency"/>
            <Assumptions t-if="run.assumptions.length" assumptions="run.assumptions" language="run.language"/>
            <Document t-foreach="run.documents" t-as="document" t-key="document.id" document="document" unfolded="run.documents.length === 1"/>
            <Made links="run.links"/>
            <Checks t-if="!isWorking and run.checks?.length" checks="run.checks"/>
        </article>
    </t>
</templates>
