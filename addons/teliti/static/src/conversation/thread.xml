<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Thread">
        <div class="o_teliti_thread d-flex flex-column flex-grow-1 overflow-hidden">
            <div t-ref="scroller" class="position-relative d-flex flex-column flex-grow-1 overflow-auto">
                <Examples t-if="conversation.loaded and !conversation.runs.length" kind="props.kind"/>
                <div class="o_teliti_column px-3" role="log" aria-live="polite" aria-label="Conversation">
                    <Run t-foreach="conversation.runs" t-as="run" t-key="run.id" run="run" isLast="run_last"/>
                </div>
            </div>
            <Composer/>
        </div>
    </t>
</templates>
